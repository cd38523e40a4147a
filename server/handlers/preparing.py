"""Help with writing an encounter: importing characters, reading a file, and trying it out. Nothing is stored."""

import asyncio
import re
from math import ceil

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.documents import document_of
from tiltyard.domain.files.encounter import read_encounter, tidy_encounter
from tiltyard.domain.files.faults import first_fault
from tiltyard.domain.files.forms import Form, form_for, questions_for
from tiltyard.domain.files.ids import latin_key
from tiltyard.domain.files.importing.batch import Imported, import_files
from tiltyard.domain.simulation.summary import Summary, summarise
from tiltyard.server.archive.creating import try_out
from tiltyard.server.handlers.session import Session
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Progress

_PROGRESS_FRAMES = 100
_COMBATANT = re.compile(r"^combatants\[.*?\]\.")


async def import_(session: Session, message: messages.Import) -> Imported:
    return await asyncio.to_thread(import_files, [(file.name, file.data) for file in message.files])


async def read(session: Session, message: messages.Read) -> results.FileRead:
    warnings: list[str] = []
    document = await asyncio.to_thread(document_of, message.file.data, warnings)
    encounter = await asyncio.to_thread(tidy_encounter, document, unfinished=message.unfinished)
    return results.FileRead(encounter, warnings)


async def find_fault(session: Session, message: messages.FindFault) -> results.FoundFault:
    return results.FoundFault(await asyncio.to_thread(first_fault, message.encounter))


async def work_out(session: Session, message: messages.WorkOut) -> results.WorkedOut:
    """Lets a form show what the rules make of a sheet."""
    try:
        projection = await try_out(message.encounter, session.node.salt)
    except Refusal as refusal:
        if message.alone:
            refusal.message = _COMBATANT.sub("", refusal.message)
        raise
    return results.WorkedOut((await asyncio.to_thread(projection.shared_view)).game)


async def form(session: Session, message: messages.Form) -> Form:
    return await asyncio.to_thread(form_for, message.rules)


async def questions(session: Session, message: messages.Questions) -> results.OpenQuestions:
    return results.OpenQuestions(await asyncio.to_thread(questions_for, message.rules, message.sheets))


async def spell(session: Session, message: messages.Spell) -> results.Spelled:
    return results.Spelled(latin_key(message.name))


async def simulate(session: Session, message: messages.Simulate) -> Summary:
    node, fights = session.node, message.fights
    document = message.encounter or await session.gm_room.log.encounter_file(session.projection)
    await asyncio.to_thread(read_encounter, document)
    seed = node.randomness.getrandbits(63) if message.seed is None else message.seed
    step = ceil(fights / _PROGRESS_FRAMES)

    def progress(done: int) -> None:
        if done % step == 0 or done == fights:
            session.peer.send(Progress(message.id, done, fights))

    asker = session.room.encounter if session.is_gm else "the host"
    return summarise(await node.simulator.run(asker, document, fights, seed, progress))
