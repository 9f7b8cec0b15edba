"""Lists the names of Tomb Raider's animations, in the form that `_tomb_names` reads.

The names are those of Tomb Editor's catalogues, and for TombEngine's latest of that engine.
"""

TABLE = """
TR1 LARA:
  run, walk forward, walk stop right, walk stop left, walk to run right, walk to run left,
  run start, run to walk right, run to stand left, run to walk left, run to stand right,
  stand still, turn right slow, turn left slow, jump forward land start unused,
  jump forward land end unused, run jump right start, run jump right continue, run jump left start,
  run jump left continue, walk forward start, walk forward start continue, jump forward to freefall,
  freefall, freefall land, freefall land death, stand to jump up, stand to jump up continue,
  jump up, jump up to hang unused, jump up to freefall, jump up land, smash jump,
  smash jump continue, fall start, fall, fall to freefall, hang to freefall unused,
  walk back end right, walk back end left, walk back, walk back start, climb 3click,
  climb 3click end to run unused, turn right, jump forward to freefall, reach to freefall unused,
  roll alternate unused, roll end alternate unused, jump forward end to freefall unused,
  climb 2click, climb 2click end, climb 2click end to run, wall smash left, wall smash right,
  run up step right, run up step left, walk up step right, walk up step left, walk down left,
  walk down right, walk down back left, walk down back right, wallswitch down, wallswitch up,
  sidestep left, sidestep left end, sidestep right, sidestep right end, rotate left, slide forward,
  slide forward end, slide forward stop, stand to jump, jump back start, jump back,
  jump forward start, jump forward, jump left start, jump left, jump right start, jump right, land,
  jump back to freefall, jump left to freefall, jump right to freefall, underwater swim forward,
  underwater swim forward drift, small jump back start, small jump back, small jump back end,
  jump up start, land to run, fall back, jump forward to reach, reach, reach to hang, climb on,
  reach to freefall, fall crouching landing unused, jump forward to reach late,
  jump forward start to reach alternate unused, climb on end, stand idle, slide backward start,
  slide backward, slide backward end, underwater swim to idle, underwater idle,
  underwater idle to swim, onwater idle, onwater to stand high, freefall to underwater,
  onwater dive alternate unused, underwater to onwater, onwater swim forward dive unused,
  onwater swim forward, onwater swim forward to idle, onwater idle to swim forward, onwater dive,
  pushable grab, pushable release, pushable pull, pushable push, underwater death, hit front,
  hit back, hit left, hit right, underwater switch, underwater pickup, use key, onwater death,
  run death, use puzzle, pickup, shimmy left, shimmy right, stand death, boulder death,
  onwater idle to swim back, onwater swim back, onwater swim back to idle, onwater swim left,
  onwater swim right, death jump, roll start, roll continue, roll end, spike death,
  reach to thin ledge, swandive roll, swandive to underwater, freefall swandive,
  freefall swandive to underwater, swandive death, swandive left, swandive right, swandive start,
  climb on handstand
TR2 LARA:
  160 stand to ladder, ladder up, ladder up stop right, ladder up stop left, ladder idle,
  ladder up start, ladder down stop left, ladder down stop right, ladder down, ladder down start,
  ladder right, ladder left, ladder hang, ladder hang to idle, ladder climb on,
  176 onwater to wade shallow unused, wade, run to wade left, run to wade right, wade to run left,
  wade to run right, ladder backflip start, ladder backflip continue, wade to stand right,
  wade to stand left, stand to wade, ladder up hanging, ladder down hanging, flare throw,
  onwater to wade, onwater to stand medium, underwater to stand, onwater to wade low,
  ladder to hang down, switch small down, switch small up, button push,
  underwater swim to still huddle, underwater swim to still sprawl, underwater swim to still medium,
  ladder to hang right, ladder to hang left, underwater roll start, flare pickup,
  underwater roll end, underwater flare pickup, run jump roll start, somersault, run jump roll end,
  jump forward roll start, jump forward roll end, jump back roll start, jump back roll end, kick,
  zipline grab, zipline ride, zipline fall
TR3 LARA:
  100 jump forward to reach late unused, 214 zipline grab, zipline ride, zipline fall,
  stand to crouch, crouch roll forward start unused, crouch roll forward continue unused,
  crouch roll forward end unused, crouch to stand, crouch idle, sprint, run to sprint left,
  run to sprint right, sprint slide stand right, sprint slide stand right end alternate unused,
  sprint slide stand left, sprint slide stand left end alternate unused, sprint to roll left,
  sprint to roll left beta unused, sprint roll left to run, monkey grab, monkey idle, monkey fall,
  monkey forward, monkey stop left, monkey stop right, monkey idle to forward left,
  sprint to roll alternate start unused, sprint to roll alternate continue unused,
  sprint to roll alternate end unused, sprint to run left, sprint to run right, stand to crouch end,
  slide forward to run, crouch roll forward start alternate unused,
  jump forward start to grab early, jump forward start to grab late, run to grab right,
  run to grab left, monkey idle to forward right, monkey shimmy left, monkey shimmy left end,
  monkey shimmy right, monkey shimmy right end, monkey turn around unused, crouch to crawl start,
  crawl to crouch start, crawl forward, crawl idle to forward, crawl forward to idle start right,
  crawl idle, crouch to crawl end, crawl to crouch end unused, crawl forward to idle end right,
  crawl forward to idle start left, crawl forward to idle end left, crawl turn left,
  crawl turn right, monkey turn left, monkey turn right, crouch to crawl continue,
  crawl to crouch continue, crawl idle to backward, crawl backward,
  crawl backward to idle right start, crawl backward to idle right end,
  crawl backward to idle left start, crawl backward to idle left end, crawl turn left early end,
  crawl turn right early end, monkey turn left early end, monkey turn left late end,
  monkey turn right early end, monkey turn right late end, hang to crouch start, hang to crouch end,
  crawl to hang start, crawl to hang continue, crouch pickup, crawl pickup unused, crouch hit front,
  crouch hit back, crouch hit right, crouch hit left, crawl hit front unused, crawl hit back unused,
  crawl hit right unused, crawl hit left unused, crawl death, crawl to hang end,
  stand to crouch abort unused, run to crouch left start, run to crouch right start,
  run to crouch left end, run to crouch right end, sprint to roll right, sprint roll right to run,
  sprint to crouch left, sprint to crouch right, crouch pickup flare
TR4 LARA:
  313 door open forward, door open back, door kick, giant button push, floor trapdoor open,
  ceiling trapdoor open, turnswitch grab left, turnswitch grab right, cogwheel pull, cogwheel grab,
  cogwheel ungrab, leverswitch push, hole grab, stand to pole grab, pole jump, pole idle,
  pole climb up, pole fall, reach to pole grab, pole turn left start, pole turn right start,
  pole idle to climb down, pole climb down, pole climb down to idle, jump up to pole grab,
  pole climb up end, pulley grab, pulley pull, pulley ungrab, pole grab to stand,
  pole turn left continue unused, pole turn left end, pole turn right continue unused,
  pole turn right end, turnswitch push right start, turnswitch push right continue,
  turnswitch push right end, turnswitch push left start, turnswitch push left continue,
  turnswitch push left end, crouch turn left, crouch turn right, hang corner left outer start,
  hang corner left outer end, hang corner right outer start, hang corner right outer end,
  hang corner left inner start, hang corner left inner end, hang corner right inner start,
  hang corner right inner end, ladder corner left outer start, ladder corner left outer end,
  ladder corner right outer start, ladder corner right outer end, ladder corner left inner start,
  ladder corner left inner end, ladder corner right inner start, ladder corner right inner end,
  jump up to rope start, train death, jump up to rope end, rope idle, rope down start, rope up,
  rope idle to rope hang unused, rope grab to fall unused, rope jump to grab,
  rope idle to backflip unused, rope swing to fall semifront unused,
  rope swing to fall middle unused, rope swing to fall back unused, rope down, rope down end,
  rope swing to reach, rope idle to swing, rope idle to swing semimiddle unused,
  rope idle to swing halfmiddle unused, rope swing to fall front unused,
  rope grab to fall alternate unused, rope turn left, rope turn right, rope swing,
  ladder to hands down alternate unused, rope swing back continue unused,
  rope swing back end unused, rope swing back start unused, rope swing forward soft unused,
  pour waterskin low, fill waterskin, pour waterskin high, pry door, rope swing forward hard unused,
  rope change rope unused, rope swing to reach front, rope swing to reach middle,
  rope swing block unused, rope swing to reach semimiddle, rope swing to reach hang front,
  rope swing to reach front2, doubledoors push, big button push, jumpswitch, underwater pulley,
  underwater door open, pushable push to stand, pushable pull to stand, crowbar use on wall,
  crowbar use on floor, crawl jump down, harp play, put trident, pickup pedestal high,
  pickup pedestal low, rotate senet, torch light 1, torch light 2, torch light 3, torch light 4,
  torch light 5, detonator use, correct position front unused, correct position left unused,
  correct position right unused, crowbar use on floor fail unused, death magic, death blowup,
  pickup sarcophagus, drag body, binoculars, death big scorpion, death seth, beetle put
TR5 LARA:
  437 use keycard, 443 elevator smash, 445 dozy, tightrope walk, tightrope walk to stand,
  tightrope stand, tightrope walk to stand careful, tightrope stand to walk, tightrope turn,
  tightrope loose left, tightrope recover left, tightrope fall left, tightrope loose right,
  tightrope recover right, tightrope fall right, tightrope start, tightrope finish, doveswitch turn,
  bars grab, bars swing, bars jump, loot cabinet, loot drawer, loot shelf, radio start, radio idle,
  radio end, valve turn, crowbar use on wall, loot chest, ladder to crouch
TEN LARA:
  46 underwater use puzzle, 99 underwater use key, 280 take puzzle underwater,
  343 pushable object pull, 345 pushable object push, 364 pushable object push edge slip,
  366 pushable block push edge slip, 368 unused, 417 pushable object push to stand,
  pushable object pull to stand, 442 underwater floor trapdoor open, 474 1c vault crawlspace,
  2c vault crawlspace, 3c vault crawlspace, 1c crawlspace exit, 2c crawlspace exit,
  1c ascend in crawlspace, 1c descend in crawlspace, 1c crawlspace water pullup,
  1c crawlspace water pullup, submerged crawlspace water pullup, ladder to monkey,
  surface turn 180 start, surface turn 180 end, monkey to ladder overhead start,
  monkey to ladder overhead end, jump prepare to stand, monkey idle to back right,
  monkey idle to back left, monkey back, monkey back to idle right, monkey back to idle left,
  reach to thin ledge, swandive roll to run, ladder dismount left, ladder dismount left end,
  ladder dismount right, ladder dismount right, water to ladder, pose start, pose continue,
  pose end, overhang idle left, overhang idle right, overhang climb up left,
  overhang climb up right, overhang climb down left, overhang climb down right, overhang drop left,
  overhang drop right, overhang idle to hang left, overhang idle to hang right,
  overhang hang to idle left, overhang hang to idle right, overhang hang swing, overhang hang loop,
  overhang hang drop, overhang shimmy left, overhang shimmy left stop, overhang shimmy right,
  overhang shimmy right stop, overhang ledge vault start, overhang ledge vault,
  overhang ladder slope concave, overhang slope ladder concave, overhang ladder slope convex,
  overhang slope ladder convex start, overhang slope ladder convex, overhang monkey slope concave,
  overhang slope monkey concave, overhang slope monkey concave end, overhang monkey slope convex,
  overhang monkey slope convex end, overhang slope monkey convex, overhang exit monkey forward,
  overhang exit monkey idle, overhang exit ladder, overhang exit vault, overhang exit drop,
  overhang exit hang, climb 3click end, run start left, run to stand left soft,
  run to stand right soft, monkey jump start, monkey jump continue, sprint jump left start,
  sprint jump left continue, sprint jump left to reach 1, sprint jump left to reach 2,
  sprint jump left to reach 3, sprint jump left to reach 4, sprint jump right start,
  sprint jump right continue, sprint jump right to reach 1, sprint jump right to reach 2,
  sprint jump right to reach 3, sprint jump right to reach 4, crouch turn 180 start,
  crouch turn 180 end, crawl turn 180 start, crawl turn 180 end, ledge jump 1, ledge jump 2,
  ledge jump back, ledge jump back end, 653 crawl turn 180 start, crawl turn 180 end
TR1 APE:
  idle, pound chest, pound ground, idle to run forward, run forward to idle, jump, run forward,
  death 1, death 2, attack start, attack continue 1, attack continue 2, attack end, run left,
  run right, run left to idle, run right to idle, idle to run left, idle to run right, vault
TR1 SKATEBOARD:
  idle to skate continue, idle to skate end, skate accel end, skate accel continue,
  skate to idle start, skate to idle cont, skate to idle end, idle, skate accel start,
  idle to skate start, idle shoot, skate shoot, skate, death
TR1 SKATEBOARD_KID:
  idle to skate continue, idle to skate end, skate accel end, skate accel continue,
  skate to idle start, skate to idle cont, skate to idle end, idle, skate accel start,
  idle to skate start, idle shoot, skate shoot, skate, death
TR1 KOLD:
  run to idle start, run to idle end, aim start, idle to run start, idle to run end, aim end, unaim,
  idle, run, walk, reload, shoot, idle to walk, walk to idle, death
TR2 DRAGON_FRONT:
  walk, walk to move left, move left, move left to walk, walk to move right, move right,
  move right to walk, walk to idle, idle, idle to walk, idle to fire, fire, fire to idle,
  turning left, turning right, attack left 1, attack left 2, attack left 3, attack right 1,
  attack right 2, attack right 3, death, defeated, recover
TR2 DRAGON_BACK:
  walk, walk to move left, move left, move left to walk, walk to move right, move right,
  move right to walk, walk to idle, idle, idle to walk, idle to fire, fire, fire to idle,
  turning left, turning right, attack left 1, attack left 2, attack left 3, attack right 1,
  attack right 2, attack right 3, death, defeated, recover
TR3 TRIBESMAN_WITH_AX:
  crouch, walk start, walk, stand, crouch to walk, crouch to stand, walk to crouch left, low hit,
  high hit, high hit prepare, stand to crouch, 12 crouch hit, run, crouch to run, stand to run,
  run to crouch left, walk to run left, walk to run right, run hit low, death, crouch death,
  high hit cancel, high hit end, run hit high, run to crouch right, run to stand left,
  run to stand right, walk to crouch left, walk to stand, run to walk
TR3 TRIBESMAN_WITH_DARTS:
  crouch, walk start, walk, stand, crouch to walk, crouch to stand, walk to crouch left, 8 high hit,
  high hit prepare, stand to crouch, shoot dart, 13 run, crouch to run, stand to run,
  run to crouch left, walk to run left, walk to run right, 20 death, crouch death, high hit cancel,
  high hit end, run hit high, run to crouch right, run to stand left, run to stand right,
  walk to crouch left, walk to stand, run to walk
TR3 DOG:
  stop to sleep, sleep to stop, stop to walk, walk, walk to stalk, stalk, stalk to run, run, stop,
  run attack, crouch to stalk, stalk to crouch start, stalk to crouch end, crouch to run, crouch,
  run to crouch, howl, stop to crouch, run turn, walk to stop, death side, death 180, death back,
  crouch attack, crouch to stop
TR3 SCUBA_DIVER:
  swim, tread water idle, resurface, swim aim continue, swim aim end, swim shoot left,
  swim shoot right, swim aim start left, swim aim start right, tread water aim continue,
  tread water aim end, tread water shoot left, tread water shoot right, tread water aim start left,
  tread water aim start right, dive, death start, death end
TR3 CROCODILE_SWIMMING:
  swim, swim to underwater attack, underwater attack, underwater attack to swim, underwater death
TR3 RX_GUNMAN1:
  stand, shoot 1hand start, shoot 1hand, shoot 1hand stop, shoot 2hands start, shoot 2hands,
  shoot 2hands stop, shoot horizontal start, shoot horizontal to right, shoot horizontal to left,
  shoot horizontal to right stop, shoot horizontal to left stop, shoot 1hand continue,
  shoot 2hands continue, death, walk, walk start, walk stop, walk to walk shoot right,
  walk to walk shoot left, walk shoot left to walk, walk shoot right to walk, walk shoot right,
  walk shoot left, run, walk to run left, walk to run right, run stop left, run stop right,
  run start, stand to crouch, crouch, crouch shoot start, crouch shoot, crouch shoot stop,
  crouch step, crouch to stand
TR3 HUSKIE:
  stop to sleep, sleep to stop, stop to walk, walk, walk to stalk, stalk, stalk to run, run, stop,
  run attack, crouch to stalk, stalk to crouch start, stalk to crouch end, crouch to run, crouch,
  run to crouch, howl, stop to crouch, run turn, walk to stop, death side, death 180, death back,
  crouch attack, crouch to stop
TR3 DAMNED_GOON:
  walk, walk punch prepare, walk punch to stand, walk punch end, walk punch, walk start, stand,
  walk punch cancel, walk stop left, punch cancel, punch prepare, step hit cancel, step hit prepare,
  punch end, step hit end, step hit to walk punch, punch, step hit, stand to wait, wait to stand,
  wait, run, walk to run, run to walk left, run stop, run start, death, climb 4 clicks,
  climb 2 clicks, climb 3 clicks, jump off 4 clicks, run to walk right
TR3 LONDON_GUARD:
  stand, shoot 1hand start, shoot 1hand, shoot 1hand stop, shoot 2hands start, shoot 2hands,
  shoot 2hands stop, shoot horizontal start, shoot horizontal to right, shoot horizontal to left,
  shoot horizontal to right stop, shoot horizontal to left stop, shoot 1hand continue,
  shoot 2hands continue, death, walk, walk start, walk stop, walk to walk shoot right,
  walk to walk shoot left, walk shoot left to walk, walk shoot right to walk, walk shoot right,
  walk shoot left, run, walk to run left, walk to run right, run stop left, run stop right,
  run start, stand to crouch, crouch, crouch shoot start, crouch shoot, crouch shoot stop,
  crouch step, crouch to stand
TR3 SOPHIA_LEIGH_BOSS:
  walk, summon start, summon, summon end, scepter aim, scepter shoot, scepter unaim, stand, laugh,
  climb 2 clicks, climb 2 clicks end, walk stop, run, run to stand left, run to walk right,
  climb 4 clicks, walk start, death, climb 3 clicks, walk to run right, run start,
  jump off 4 clicks, walk stop left, run to walk left, run to stand right, scepter small shoot
TR3 MP_WITH_STICK:
  walk, walk punch prepare, walk punch to stand, walk punch end, walk punch, walk start, stand,
  walk punch cancel, walk stop left, punch cancel, punch prepare, step hit cancel, step hit prepare,
  punch end, step hit end, step hit to walk punch, punch, step hit, stand to wait, wait to stand,
  wait, run, walk to run, run to walk left, run stop, run start, death, climb 4 clicks,
  climb 2 clicks, climb 3 clicks, jump off 4 clicks, run to walk right, walk stop right, walk kick
TR3 CIVVY:
  walk, walk punch prepare, walk punch to stand, walk punch end, walk punch, walk start, stand,
  walk punch cancel, walk stop left, punch cancel, punch prepare, step hit cancel, step hit prepare,
  punch end, step hit end, step hit to walk punch, punch, step hit, stand to wait, wait to stand,
  wait, run, walk to run, run to walk left, run stop, run start, death, climb 4 clicks,
  climb 2 clicks, climb 3 clicks, jump off 4 clicks, run to walk right
TR3 MP_SNIPER:
  walk, run, sight shoot, stand to sight aim, walk to walk aim, run to walk, walk shoot,
  sight aim to stand, walk aim to stand, stand to run, stand to wait, stand to walk, stand,
  wait to stand, wait, wait to sight aim, walk to run, walk to stand, walk aim to walk, death,
  stand to hold aim, hold shoot, hold aim to stand
TR3 SHIVA:
  idle, idle to walk right, walk to idle right, walk to idle left, idle to guard idle, guard idle,
  guard idle to idle, walk forward, walk forward guarded, walk forward to guarded right 3,
  walk forward to guarded left 1, walk forward to guarded left 2, walk forward to guarded right 1,
  walk forward to guarded right 2, inactive, walk forward unguard right, walk forward unguard left,
  attack grab, kill, attack, walk back left, walk back right, death
TR3 WILLARD:
  stop, walk start, walk, walk to stop left, walk to stop right, stop attack, kill lara, stun start,
  stun, stun to stop, walk attack right, walk attack left, jump turn 180, shoot
TR4 GUIDE:
  walk with torch, run, 4 stand, 12 check ground, stand to walk with torch,
  walk with torch stop right, stand to run, run stop, walk to run, run to walk, 26 turn left,
  30 use lighter, 44 attack low, 56 turn right, stand to crouch, crouch, crouch to stand,
  grab torch, read inscription short, read inscription slow scary, walk, stand to walk, walk stop,
  correct position front, correct position back, walk with torch stop left, crouch torch activate
TR4 VON_CROY:
  walk, run, monkey forward, use wall switch, stand, attack high, monkey grab, monkey idle,
  monkey idle to forward, monkey stop, monkey fall land, take or put back knife, check ground,
  stand to walk, walk stop, stand to run, run stop, walk to run, run to walk, talk1, talk2, talk3,
  stand to jump forward, jump forward 1 block, jump forward land, jump forward 2 blocks, turn left,
  climb 4 clicks, climb 3 clicks, climb 2 clicks, 31 tell lara to come distant,
  tell lara to come close, tell lara to stop, tell lara to stop change to come, jump off 4 clicks,
  jump off 8 clicks, jump up to hang, shimmy right, climb on, hang release to stand,
  jump off 3 clicks, jump off 2 clicks, hanging, attack low, run jump right, run jump left,
  50 running jump, jump to grab, grab climb on, small jump back start, small jump back,
  small jump back end, turn right, correct position front, correct position back, land to run
TR4 BADDY_1:
  run, run stop start, run stop end, 9 monkey grab, monkey idle, monkey forward,
  monkey idle to forward, monkey stop left, monkey stop right, monkey fall land, monkey push off,
  18 stand idle, 20 draw gun, holster gun, draw sword, holster sword, stand to roll left,
  roll left start, roll left continue, roll left end, roll left to crouch, crouch, crouch to stand,
  stand to walk, walk, walk to run, stand to aim, aim, fire, aim to stand, sword hit front,
  crouch pickup, stand to crouch, sword hit right, sword hit right to left,
  sword hit right to stand, sword hit left, stand death, walk sword hit right, stand to jump right,
  jump right start, jump right continue, jump right end, run to walk, 54 walk stop right,
  stand to jump forward, jump forward 1 block, jump forward fall, jump forward land,
  monkey to freefall, freefall, freefall land death, climb 4 clicks, climb 3 clicks, climb 2 clicks,
  jump off 4 clicks, jump off 3 clicks, jump forward 2 blocks, blind, blind to stand, dead
TR4 BADDY_2:
  run, run stop start, run stop end, somersault start, somersault end, dodge start, 8 dodge,
  monkey grab, monkey idle, monkey forward, monkey idle to forward, monkey stop left,
  monkey stop right, monkey fall land, monkey push off, dodge end, stand idle, dodge end to stand,
  draw gun, holster gun, draw sword, holster sword, stand to roll left, roll left start,
  roll left continue, roll left end, roll left to crouch, crouch, crouch to stand, stand to walk,
  walk, walk to run, stand to aim, aim, fire, aim to stand, sword hit front, crouch pickup,
  stand to crouch, sword hit right, sword hit right to left, sword hit right to stand,
  sword hit left, stand death, walk sword hit right, stand to jump right, jump right start,
  jump right continue, jump right end, run to walk, 54 walk stop right, stand to jump forward,
  jump forward 1 block, jump forward fall, jump forward land, monkey to freefall, freefall,
  freefall land death, climb 4 clicks, climb 3 clicks, climb 2 clicks, jump off 4 clicks,
  jump off 3 clicks, jump forward 2 blocks, blind, blind to stand, dead
TR4 MUMMY:
  stand, walk, walk arms up, pushed back, walk to walk arms up right, walk arms up to walk left,
  walk arms up to stand, stand to walk arms up, stand to walk, walk to stand, collapse start,
  collapse end, lying down, get up, hit right, hit left, walk hit, arms crossed to stand start,
  arms crossed to stand end, arms crossed, arms up pushed back
TR4 CROCODILE:
  still, run start, run, run stop right, run stop left, walk, walk start, turn right start,
  turn right stop, turn right, bite, death land, swim, swim to underwater attack, underwater attack,
  underwater attack to swim, underwater death, walk to swim, swim to walk
TR4 HORSEMAN:
  on horse run, on horse rearing, on horse still, fall off horse start, fall off horse end, walk,
  walk attack1, walk attack2, stand, stand to walk, walk to stand, stop attack1,
  onhorse attack right, onhorse attack left, get on horse, run, walk to run, run to walk,
  stand to dodge, dodge, dodge to stand, die, on horse run to stop, on horse walk,
  on horse walk start, on horse walk stop, on horse run to walk, on horse run start,
  on horse walk to run, on horse sprint, on horse run to sprint, on horse sprint to run,
  on horse sprint stop
TR4 HORSE:
  run, rearing, still, run stop, walk, walk start, walk stop, run to walk, run start, walk to run,
  sprint, run to sprint, sprint to run, sprint stop
TR4 DOG:
  sleep, sleep to stop, stop to walk, walk, walk to stalk, stalk, stalk to run, run, stop,
  run attack, crouch to stalk, stalk to crouch start, stalk to crouch end, crouch to run, crouch,
  run to crouch, howl, stop to crouch, run turn, walk to stop, death side, death 180, death back,
  crouch attack, crouch to stop
TR4 SAS:
  walk, run, sight shoot, stand to sight aim, walk to walk aim, run to walk, walk shoot,
  sight aim to stand, walk aim to stand, stand to run, stand to wait, stand to walk, stand,
  wait to stand, wait, wait to sight aim, walk to run, walk to stand, walk aim to walk, death,
  stand to hold aim, hold shoot, hold aim to stand, hold prepare grenade, hold shoot grenade,
  stand to kneel aim, kneel shoot, kneel aim to stand, blind, blind to stand
TR4 AHMET:
  idle, run forward, swipe attack, jump bite attack start, jump bite attack continue,
  jump bite attack end, walk forward, jump swipe attack start, jump swipe attack continue,
  jump swipe attack end, death, idle to walk forward, walk forward to idle, idle to run forward,
  run forward to idle
TR5 CYBORG:
  walk, run, 4 idle, 13 walk start, walk finish, run start, run finish, dodge end, stand idle,
  leap forward start, 1sector leap midair, leap land, 2sector leap midair, turn left,
  climbup 6click, climbup 4click, climbup 3click, 32 summon, 35 6click jumpdown, 41 4click jumpdown,
  3click jumpdown, 45 jump forward left foot first, jump forward right foot first, 50 huge leap,
  56 cyborg turn right, shuffle right, shuffle left, jump land, holstergun, aim, fire, lowergun,
  68 choke death, electrocution death, fallback death, death end
TR5 BROWN_BEAST:
  idle, run forward, swipe attack, jump bite attack start unused, jump bite attack continue unused,
  jump bite attack end unused, walk forward, jump swipe attack start, jump swipe attack continue,
  jump swipe attack end, death, idle to walk forward, walk forward to idle, idle to run forward,
  run forward to idle
TR5 HUSKIE:
  stop to sleep, sleep to stop, stop to walk, walk, walk to stalk, stalk, stalk to run, run, stop,
  run attack, crouch to stalk, stalk to crouch start, stalk to crouch end, crouch to run, crouch,
  run to crouch, howl, stop to crouch, run turn, walk to stop, death side, death 180, death back,
  crouch attack, crouch to stop
TEN LARA_EXTRA_ANIMS:
  pull dagger from dragon, wake up, spear guardian death, train death start, tyrannosaur death,
  shark death, giant mutant death, shiva death, activate tnt switch, midas gold switch,
  midas golden death, strike gong, willard death, train death end, seth death, yeti death,
  big scorpion death
TEN APE:
  idle, pound chest, pound ground, idle to run forward, run forward to idle, jump, run forward,
  death 1, death 2, attack start, attack continue 1, attack continue 2, attack end, run left,
  run right, run left to idle, run right to idle, idle to run left, idle to run right, vault
TEN COMPSOGNATHUS:
  idle, run, jump attack, attack
TEN SCUBA_DIVER:
  swim, tread water idle, resurface, swim aim continue, swim aim end, swim shoot left,
  swim shoot right, swim aim start left, swim aim start right, tread water aim continue,
  tread water aim end, tread water shoot left, tread water shoot right, tread water aim start left,
  tread water aim start right, dive, death start, death end
TEN KNIFETHROWER:
  idle, walk knife attack left start, walk knife attack left cancel, walk knife attack right start,
  walk knife attack right cancel, idle knife attack start, run forward to idle,
  run forward to walk forward, run forward, walk knife attack left continue,
  walk knife attack right continue, idle knife attack continue, walk knife attack left end,
  idle knife attack end to idle, idle knife attack end to start, idle to run forward,
  idle to walk forward, walk forward, walk forward to run forward, walk forward to idle start,
  walk forward to idle end, walk knife attack right end, idle knife attack cancel, death
TEN SWAT:
  idle, turn 180 part 1, single fire attack, aim, start walk, walk forward, walk forward to idle,
  walk forward to aim, aim to walk, aim to stop, stop to aim, death 1, run forward, aim to run,
  run forward to aim, run forward to walk, death 2, walk forward to run, stop to run,
  crouch aim hand up start, crouch aim hand up, crouch hand up single shoot,
  crouch hand up to idle 3, reload, throw grenade, open door kick, rope down fast,
  rope down fast to aim front, rope down, rope to aim, sleeping, sleeping to aim, waiting on wall,
  waiting on wall to idle, 35 vault 2 steps up, vault 3 steps up, vault 4 steps up,
  vault 4 steps down, vault 3 steps down, vault 2 steps down, jump 1 block, jump end, jump 2 blocks,
  hunt walk forward, hunt, hunt to idle, stop to hunt, turn 180 part 2, jump start,
  stop to crouch aim hand down, crouch aim hand down, crouch hand down shoot fast,
  crouch hand down to idle, rapid fire attack, insert code, use keypad, use computer start,
  use computer, use computer to idle, surrender start, surrender, surrender to idle
TEN GUARD1:
  idle, turn 180 part 1, single fire attack, aim, start walk, walk forward, walk forward to idle,
  walk forward to aim, aim to walk, aim to stop, stop to aim, death 1, run forward, aim to run,
  run forward to aim, run forward to walk, death 2, walk forward to run, stop to run,
  crouch aim hand up start, crouch aim hand up, crouch hand up single shoot,
  crouch hand up to idle 3, reload, throw grenade, open door kick, rope down fast,
  rope down fast to aim front, rope down, rope to aim, sleeping, sleeping to aim, waiting on wall,
  waiting on wall to idle, 35 vault 2 steps up, vault 3 steps up, vault 4 steps up,
  vault 4 steps down, vault 3 steps down, vault 2 steps down, jump 1 block, jump end, jump 2 blocks,
  hunt walk forward, hunt, hunt to idle, stop to hunt, turn 180 part 2, jump start,
  stop to crouch aim hand down, crouch aim hand down, crouch hand down shoot fast,
  crouch hand down to idle, rapid fire attack, insert code, use keypad, use computer start,
  use computer, use computer to idle, surrender start, surrender, surrender to idle
TEN KOLD:
  run to idle start, run to idle end, aim start, idle to run start, idle to run end, aim end, unaim,
  idle, run, walk, reload, shoot, idle to walk, walk to idle, death
TEN DRAGON_FRONT:
  walk, walk to move left, move left, move left to walk, walk to move right, move right,
  move right to walk, walk to idle, idle, idle to walk, idle to fire, fire, fire to idle,
  turning left, turning right, attack left 1, attack left 2, attack left 3, attack right 1,
  attack right 2, attack right 3, death, defeated, recover
TEN DRAGON_BACK:
  walk, walk to move left, move left, move left to walk, walk to move right, move right,
  move right to walk, walk to idle, idle, idle to walk, idle to fire, fire, fire to idle,
  turning left, turning right, attack left 1, attack left 2, attack left 3, attack right 1,
  attack right 2, attack right 3, death, defeated, recover
TEN COWBOY:
  run, run to idle, run to idle end, idle to aim, shoot, aim, aim to idle, death, walk,
  walk to idle start, walk to idle end, idle to walk start, idle to walk end, idle to run, idle
TEN SHIVA:
  idle, idle to walk right, walk to idle right, walk to idle left, idle to guard idle, guard idle,
  guard idle to idle, walk forward, walk forward guarded, walk forward to guarded right 3,
  walk forward to guarded left 1, walk forward to guarded left 2, walk forward to guarded right 1,
  walk forward to guarded right 2, inactive, walk forward unguard right, walk forward unguard left,
  attack grab, kill, attack, walk back left, walk back right, death
TEN WILLARD:
  stop, walk start, walk, walk to stop left, walk to stop right, stop attack, kill lara, stun start,
  stun, stun to stop, walk attack right, walk attack left, jump turn 180, shoot
TEN CIVVY:
  walk, walking punch prepare, walking punch to idle, walking punch to walk, walking punch attack,
  idle to walk, idle, walking punch cancel, walk to idle left, close punch cancel,
  close punch prepare, far punch cancel, far punch prepare, close punch to idle, far punch to idle,
  far punch to walk, close punch attack, far punch attack, idle to wait, wait to idle, wait, run,
  walk to run, run to walk left, run to idle, idle to run, death, climb 4clicks, climb 2clicks,
  climb 3clicks, 31 fall 4clicks
TEN IMP:
  walk, idle, run, attack, cry, jump attack, scared run away, climb up, barrel roll, fall backwards,
  fall forward, left foot start walk, right foot start walk, slow to wait left, slow to wait right,
  slow to run, slow to walk, throw rock
TEN WASP_MUTANT:
  fly idle, fly idle to idle, idle, idle to fly idle, attack, fall, death, fly forward
TEN SKATEBOARD:
  idle to skate continue, idle to skate end, skate accel end, skate accel continue,
  skate to idle start, skate to idle cont, skate to idle end, idle, skate accel start,
  idle to skate start, idle shoot, skate shoot, skate, death
TEN SKATEBOARD_KID:
  idle to skate continue, idle to skate end, skate accel end, skate accel continue,
  skate to idle start, skate to idle cont, skate to idle end, idle, skate accel start,
  idle to skate start, idle shoot, skate shoot, skate, death
TEN WINSTON:
  walk forward, walk forward to idle, idle, idle to walk forward, idle to guard mid, guard mid,
  recoil mid, recoil mid to idle, guard mid to low, guard low, recoil low, guard low to mid,
  guard mid to high, guard high, recoil high1, guard high to mid, defeat start, defeat cont,
  defeat to idle, brush off, defeat end
"""
