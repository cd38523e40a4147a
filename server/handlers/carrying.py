"""Help with writing a campaign's next encounter. Nothing is stored."""

import asyncio

from tiltyard.domain.campaign.preview import PartyPreview, preview_party
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages


async def preview(session: Session, message: messages.PreviewParty) -> PartyPreview:
    party = await session.party()
    return await asyncio.to_thread(preview_party, party, message.changes, message.was, message.stated)
