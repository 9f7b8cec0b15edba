"""Lists the names of Tomb Raider's states, in the form that `_tomb_names` reads.

The names are those of Tomb Editor's catalogues, and for TombEngine's latest of that engine.
"""

TABLE = """
TR1 LARA:
  walk forward, run forward, stop, jump forward, pose, run back, turn right, turn left, death,
  freefall, hang, reach, splat, underwater stop, grab to fall, compress, walk back, underwater swim,
  underwater glide, grabbing, turn fast, step right, step left, roll back, slide forward, jump back,
  jump right, jump left, jump up, fall backward, shimmy left, shimmy right, slide back,
  onwater idle, onwater forward, dive, pushable push, pushable pull, pushable grab, pickup,
  switch down, switch up, insert key, insert puzzle, water death, roll forward, boulder death,
  onwater back, onwater left, onwater right, use midas, die midas, swandive begin, swandive end,
  handstand, onwater exit
TR2 LARA:
  56 ladder idle, ladder up, ladder left, ladder stop, ladder right, ladder down, 65 wade forward,
  underwater roll, flare pickup, swandive roll, kick, zipline ride
TR3 LARA:
  71 crouch idle, crouch roll, sprint, sprint roll, monkey idle, monkey forward, monkey left,
  monkey right, monkey roll, crawl idle, crawl forward, monkey turn left, monkey turn right,
  crawl turn left, crawl turn right, crawl back, climb to crawl, crawl to climb, misc control
TR4 LARA:
  90 rope turn left, rope turn right, giant button push, trapdoor floor open, trapdoor ceiling open,
  round handle, cogwheel, leverswitch push, hole, pole idle, pole up, pole down, pole turn left,
  pole turn right, pulley, crouch turn left, crouch turn right, shimmy outer left,
  shimmy outer right, shimmy inner left, shimmy inner right, rope idle, rope climb up,
  rope climb down, rope swing, ladder to shimmy, position corrector, doubledoors push, dozy
TR5 LARA:
  119 tightrope idle, tightrope roll, tightrope forward, tightrope balancing left,
  tightrope balancing right, tightrope enter, tightrope exit, doveswitch, tightrope restore balance,
  bars swing, bars jump, radio start, radio listening, radio off, use keycard, 135 valve turn,
  137 pickup from chest
TEN LARA:
  62 auto jump, 138 ladder to crouch, shimmy 45 outer left, shimmy 45 outer right,
  shimmy 45 inner left, shimmy 45 inner right, slope climb idle, slope climb up, slope climb down,
  cogwheel ungrab, step up, step down, step back down, ladder dismount left, ladder dismount right,
  turn left fast, crawl exit down step, crawl exit jump, crawl exit flip, slope climb hang,
  slope climb shimmy, slope climb start, slope climb stop, slope climb end, crawl step up,
  crawl step down, monkey back, vault, vault 2 steps, vault 3 steps, vault 1 step crouch,
  vault 2 steps crouch, vault 3 steps crouch, soft splat, crouch turn 180, crawl turn 180, turn 180,
  189 remove puzzle, pushable edge slip, sprint slide, tread water vault 1 step down to stand,
  tread water vault 0 steps to stand, tread water vault 1 step up to stand,
  tread water vault 1 step down to crouch, tread water vault 0 steps to crouch,
  tread water vault 1 step up to crouch, pulley ungrab
TR1 APE:
  1 idle, walk forward, run forward, attack, death, pound chest, pound ground, run left, run right,
  jump, vault
TR1 SKATEBOARD:
  idle, shoot idle, skate, skate accelerate, skate shoot, death
TR1 SKATEBOARD_KID:
  idle, shoot idle, skate, skate accelerate, skate shoot, death
TR1 KOLD:
  run to idle start, run to idle end, aim start, idle to run start, idle to run end, aim end, unaim,
  idle, run, walk, reload, shoot, idle to walk, walk to idle, death
TR2 DRAGON_FRONT:
  1 walk, move left, move right, aim 1, fire 1, idle, turn left, turn right, swipe attack left,
  swipe attack right, defeat
TR2 DRAGON_BACK:
  1 walk, move left, move right, aim 1, fire 1, idle, turn left, turn right, swipe attack left,
  swipe attack right, defeat
TR3 TRIBESMAN_WITH_AX:
  1 crouch, walk, run, 5 low hit, high hit, crouch hit, high hit prepare, death, run hit low, stand,
  run hit high
TR3 TRIBESMAN_WITH_DARTS:
  1 crouch, walk, run, shoot dart, 6 high hit, 8 high hit prepare, death, run hit low, stand,
  run hit high
TR3 DOG:
  1 stop, walk, run, jump, stalk, run attack, howl, sleep, crouch, turn, death, crouch attack
TR3 SCUBA_DIVER:
  1 sdiver state swim, sdiver state tread water idle, sdiver state swim shoot,
  sdiver state swim aim, 6 sdiver state tread water aim, sdiver state tread water shoot,
  9 sdiver state death
TR3 CROCODILE_SWIMMING:
  1 swim, underwater attack, underwater death
TR3 RX_GUNMAN1:
  1 stop, walk, run, shoot 1hand start, shoot 1hand, shoot 2hands start, shoot 2hands,
  shoot horizontal to right, shoot horizontal to left, walk shoot right, shoot horizontal start,
  walk shoot start, death, walk shoot left, stand to crouch, crouch, crouch shoot start,
  crouch shoot, crouch step
TR3 HUSKIE:
  1 stop, walk, run, jump, stalk, run attack, howl, sleep, crouch, turn, death, crouch attack
TR3 WILLARD:
  stop, walk, attack, kill lara, stun start, stun, stun end, walk attack right, walk attack left,
  jump turn 180, shoot
TR3 DAMNED_GOON:
  1 stop, walk, walk punch, walk punch prepare, wait, step hit prepare, punch prepare, step hit,
  punch, run, death, climb 2 clicks, climb 3 clicks, climb 4 clicks, jump off 4 clicks
TR3 LONDON_GUARD:
  1 stop, walk, run, shoot 1hand start, shoot 1hand, shoot 2hands start, shoot 2hands,
  shoot horizontal to right, shoot horizontal to left, walk shoot right, shoot horizontal start,
  walk shoot start, death, walk shoot left, stand to crouch, crouch, crouch shoot start,
  crouch shoot, crouch step
TR3 SOPHIA_LEIGH_BOSS:
  1 stop, walk, run, summon, scepter shoot, death, laugh, scepter small shoot, climb 2 clicks,
  climb 3 clicks, climb 4 clicks, jump off 4 clicks
TR3 MP_WITH_STICK:
  1 stop, walk, walk punch, walk punch prepare, wait, step hit prepare, punch prepare, step hit,
  punch, run, death, walk kick, climb 2 clicks, climb 3 clicks, climb 4 clicks, jump off 4 clicks
TR3 CIVVY:
  1 stop, walk, walk punch, walk punch prepare, wait, step hit prepare, punch prepare, step hit,
  punch, run, death, climb 2 clicks, climb 3 clicks, climb 4 clicks, jump off 4 clicks
TR3 MP_SNIPER:
  1 stop, walk, run, wait, sight shoot, walk shoot, death, sight aim, walk aim, hold aim,
  hold shoot, kneel aim, kneel shoot, kneel stop
TR3 SHIVA:
  idle, walk forward, guard idle, walk forward guarding, inactive, attack grab, kill, attack,
  walk back, death
TR4 GUIDE:
  1 stop, walk, run, 7 check ground, 22 turn left, 31 attack low, 35 turn right, crouch, grab torch,
  read inscription short, read inscription slow scary, 41 correct position front,
  correct position back, crouch torch activate
TR4 VON_CROY:
  1 stop, walk, run, monkey idle, monkey forward, take or put back knife, check ground, talk1,
  talk2, talk3, 12 tell lara to stop, tell lara to come distant, tell lara to come close,
  jump forward 1 block, jump forward 2 blocks, climb 4 clicks, climb 3 clicks, climb 2 clicks,
  use wall switch, attack high, turn left, jump off 2 clicks, jump off 3 clicks, jump off 4 clicks,
  jump off 8 clicks, hanging, 31 attack low, 33 jump 3 blocks and climb on, run back, turn right,
  correct position front, correct position back
TR4 BADDY_1:
  stop, walk, run, 10 draw gun, holster gun, draw sword, holster sword, fire, sword hit front,
  sword hit right, sword hit left, monkey grab, monkey idle, monkey forward, monkey push off,
  monkey fall land, roll left, jump right, stand to crouch, crouch, crouch pickup, crouch to stand,
  walk sword hit right, 31 aim, death, jump forward 1 block, jump forward fall, monkey to freefall,
  freefall, freefall land death, jump forward 2 blocks, climb 4 clicks, climb 3 clicks,
  climb 2 clicks, jump off 4 clicks, jump off 3 clicks, blind
TR4 BADDY_2:
  stop, walk, run, 4 dodge start, 8 dodge, dodge end, draw gun, holster gun, draw sword,
  holster sword, fire, sword hit front, sword hit right, sword hit left, monkey grab, monkey idle,
  monkey forward, monkey push off, monkey fall land, roll left, jump right, stand to crouch, crouch,
  crouch pickup, crouch to stand, walk sword hit right, somersault, aim, death,
  jump forward 1 block, jump forward fall, monkey to freefall, freefall, freefall land death,
  jump forward 2 blocks, climb 4 clicks, climb 3 clicks, climb 2 clicks, jump off 4 clicks,
  jump off 3 clicks, blind
TR4 MUMMY:
  arms crossed, stop, walk, walk arms up, walk hit, pushed back, arms up pushed back, collapse,
  lying down, get up, hit
TR4 CROCODILE:
  1 stop, run, walk, turn right, attack, 7 death land, swim, underwater attack, underwater death
TR4 HORSEMAN:
  1 on horse run, on horse walk, on horse stop, on horse rearing, get on horse,
  onhorse attack right, onhorse attack left, fall off horse start, stop, walk, run, walk attack1,
  walk attack2, stop attack1, dodge, death, on horse sprint
TR4 HORSE:
  1 stop, run, walk, rearing, sprint
TR4 DOG:
  1 stop, walk, run, jump, stalk, run attack, howl, sleep, crouch, turn, death, crouch attack
TR4 SAS:
  1 stop, walk, run, wait, sight shoot, walk shoot, death, sight aim, walk aim, hold aim,
  hold shoot, kneel aim, kneel shoot, kneel stop, hold prepare grenade, hold shoot grenade, blind
TR4 AHMET:
  1 idle, walk forward, run forward, swipe attack, jump bite attack, jump swipe attack, death
TR5 BROWN_BEAST:
  1 idle, walk forward, run forward, swipe attack, jump bite attack unused, jump swipe attack,
  death
TR5 HUSKIE:
  1 stop, walk, run, jump, stalk, run attack, howl, sleep, crouch, turn, death, crouch attack
TEN APE:
  1 idle, walk forward, run forward, attack, death, pound chest, pound ground, run left, run right,
  jump, vault
TEN COMPSOGNATHUS:
  idle, run, jump attack, attack
TEN SCUBA_DIVER:
  1 sdiver state swim, sdiver state tread water idle, sdiver state swim shoot,
  sdiver state swim aim, 6 sdiver state tread water aim, sdiver state tread water shoot,
  9 sdiver state death
TEN KNIFETHROWER:
  1 idle, walk forward, run forward, walk knife attack left start, walk knife attack left continue,
  walk knife attack right start, walk knife attack right continue, idle knife attack start,
  idle knife attack continue, death
TEN KOLD:
  death, idle, walk, run, aim, 6 shoot
TEN DRAGON_FRONT:
  1 walk, move left, move right, aim 1, fire 1, idle, turn left, turn right, swipe attack left,
  swipe attack right, defeat
TEN DRAGON_BACK:
  1 walk, move left, move right, aim 1, fire 1, idle, turn left, turn right, swipe attack left,
  swipe attack right, defeat
TEN COWBOY:
  1 stop, walk, run, aim, death, shoot
TEN SHIVA:
  idle, walk forward, guard idle, walk forward guarding, inactive, attack grab, kill, attack,
  walk back, death
TEN WILLARD:
  stop, walk, attack, kill lara, stun start, stun, stun end, walk attack right, walk attack left,
  jump turn 180, shoot
TEN CIVVY:
  1 idle, walk, attack walking punch, aim walking punch, wait, aim far punch, aim close punch,
  attack far punch, attack close punch, run, death, climb 2clicks, climb 3clicks, climb 4clicks,
  fall 4clicks
TEN IMP:
  walk, idle, run, swipe attack, 5 jump attack, scared, start climb, start roll, death,
  11 throw stones
TEN WASP_MUTANT:
  fly idle, fly idle to idle, idle, idle to fly idle, attack, fall, death, fly forward
TEN SKATEBOARD:
  idle, shoot idle, skate, skate accelerate, skate shoot, death
TEN SKATEBOARD_KID:
  idle, shoot idle, skate, skate accelerate, skate shoot, death
TEN WINSTON:
  1 idle, walk forward, guard 1, guard 2, guard 3, recoil 1, recoil 2, recoil 3, defeat continue,
  defeat start, defeat recover, brush off, defeat end
TEN PULLEY:
  off, on, wait, animate, animate underwater
"""
