<?xml version="1.0" encoding="utf-8"?>
<Weapons>
  <Weapon>
    <Key>SNUB</Key><Name>Snub pistol</Name><SkillKey>RANGLT</SkillKey>
    <Damage>6</Damage><Crit>4</Crit><RangeValue>wrShort</RangeValue>
    <Qualities><Quality><Key>LIMITEDAMMO</Key><Count>6</Count></Quality></Qualities>
  </Weapon>
  <Weapon>
    <Key>BOOTKNIFE</Key><Name>Boot knife</Name><SkillKey>MELEE</SkillKey>
    <Damage>0</Damage><DamageAdd>1</DamageAdd><Crit>3</Crit><RangeValue>wrEngaged</RangeValue>
  </Weapon>
</Weapons>
