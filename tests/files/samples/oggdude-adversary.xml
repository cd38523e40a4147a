<?xml version="1.0"?>
<Adversary>
  <Name>Pit hound</Name>
  <Type>Rival</Type>
  <Characteristics>
    <CharCharacteristic><Key>BR</Key><Rank><StartingRanks>1</StartingRanks><PurchasedRanks>2</PurchasedRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>AG</Key><Rank><StartingRanks>1</StartingRanks><PurchasedRanks>2</PurchasedRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>INT</Key><Rank><StartingRanks>1</StartingRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>CUN</Key><Rank><StartingRanks>1</StartingRanks><PurchasedRanks>1</PurchasedRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>WIL</Key><Rank><StartingRanks>1</StartingRanks></Rank></CharCharacteristic>
    <CharCharacteristic><Key>PR</Key><Rank><StartingRanks>1</StartingRanks></Rank></CharCharacteristic>
  </Characteristics>
  <Talents><CharTalent><Key>ADV</Key><Ranks>1</Ranks></CharTalent></Talents>
  <Skills><CharSkill><Key>BRAWL</Key><Rank><PurchasedRanks>2</PurchasedRanks></Rank></CharSkill></Skills>
  <Attributes>
    <SoakValue><CharRanks>3</CharRanks></SoakValue>
    <WoundThreshold><StartingRanks>6</StartingRanks><CharRanks>3</CharRanks></WoundThreshold>
    <StrainThreshold><CharRanks>1</CharRanks></StrainThreshold>
  </Attributes>
  <SpecialWeapons>
    <AdvWeapon><Name>Jaws</Name><SkillKey>BRAWL</SkillKey><Damage>6</Damage><Crit>3</Crit><RangeValue>wrEngaged</RangeValue></AdvWeapon>
  </SpecialWeapons>
</Adversary>
