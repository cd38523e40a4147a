<?xml version="1.0"?>
<Character xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <Name />
  <Description><CharName>Zoë Marr</CharName></Description>
  <Characteristics>
    <CharCharacteristic><Key>BR</Key><Rank><SpeciesRanks>2</SpeciesRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>AG</Key><Rank><SpeciesRanks>2</SpeciesRanks><PurchasedRanks>2</PurchasedRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>INT</Key><Rank><SpeciesRanks>2</SpeciesRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>CUN</Key><Rank><SpeciesRanks>3</SpeciesRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>WIL</Key><Rank><SpeciesRanks>1</SpeciesRanks><PurchasedRanks>1</PurchasedRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>PR</Key><Rank><SpeciesRanks>2</SpeciesRanks></Rank></CharCharacteristic>
  </Characteristics>
  <Specializations>
    <CharSpecialization>
      <Talents>
        <CharTalent><Key>GRIT</Key><Purchased>true</Purchased></CharTalent>
        <CharTalent><Key>GRIT</Key><Purchased>true</Purchased></CharTalent>
        <CharTalent><Key>TOUGH</Key></CharTalent>
      </Talents>
    </CharSpecialization>
  </Specializations>
  <Skills>
    <CharSkill><Key>RANGLT</Key><Rank><CareerRanks>1</CareerRanks><PurchasedRanks>2</PurchasedRanks></Rank></CharSkill>
    <CharSkill><Key>COOL</Key><Rank /></CharSkill>
  </Skills>
  <Attributes>
    <SoakValue><StartingRanks>2</StartingRanks><ItemRanks>1</ItemRanks></SoakValue>
    <WoundThreshold><StartingRanks>2</StartingRanks><SpeciesRanks>10</SpeciesRanks></WoundThreshold>
    <StrainThreshold><StartingRanks>2</StartingRanks><SpeciesRanks>10</SpeciesRanks><TalentRanks>2</TalentRanks></StrainThreshold>
    <DefenseRanged><ItemRanks>1</ItemRanks></DefenseRanged>
    <DefenseMelee />
  </Attributes>
  <Weapons>
    <CharWeapon><ItemKey>BOOTKNIFE</ItemKey></CharWeapon>
    <CharWeapon><ItemKey>SNUB</ItemKey><Equipped>true</Equipped></CharWeapon>
    <CharWeapon><ItemKey /><Key>UNARMED</Key></CharWeapon>
  </Weapons>
  <NPCs>
    <Adversary>
      <Name>Mule</Name>
      <Characteristics><CharCharacteristic><Key>BR</Key><Rank><StartingRanks>6</StartingRanks></Rank></CharCharacteristic></Characteristics>
    </Adversary>
  </NPCs>
</Character>
