# Simplified Chinese. en.yaml explains the file.

phrases:
  language: 中文
  stage: 舞台
  library: 库
  advice: 把鼠标移到一块积木或一行 Python 上，和它对应的部分就会亮起来。

starter:
  Fly with the arrow keys. Try another speed, and save this file while the game is running.: 用方向键飞。游戏运行时，试着换一个速度，再保存这个文件。
  Catch the star with the arrow keys!: 用方向键去抓星星吧！
  The star jumps away each time that it is caught.: 星星每次被抓到都会跳走。
  Each sprite's scripts are in the .blk file that has its name.: 每个角色的脚本都在和它同名的 .blk 文件里。
  "Run these with: blockvm test": 用 blockvm test 运行这些测试。
  test the right arrow moves the player to the right: 测试 按右键时玩家向右移动
  test catching the star scores a point: 测试 抓到星星得一分
  "hold [right arrow] key for (10) frames": 按住 [→] 键 (10) 帧
  put [Star] at: 把 [Star] 放到
  wait (1) frames: 等待 (1) 帧
  expect: 检查
  to be: 等于
  speed: 速度
  score: 得分

categories:
  motion: 运动
  looks: 外观
  sound: 声音
  event: 事件
  control: 控制
  sensing: 侦测
  operator: 运算
  data: 变量
  procedures: 自制积木
  procedures: 自制积木
  pen: 画笔
  music: 音乐
  language: .blk 语言

keywords:
  define: 开始一个自制积木。如果里面有返回值的行，它还能放进空位里。
  else: 上面的条件都不成立时，运行它下面的积木。
  else if: 上面的条件都不成立时，再试一个条件。
  end: 给 C 形积木或列表的各项收尾。
  use: 把一个库的脚本放进这个角色。
  variable: 仅适用于当前角色的变量。每个克隆体各有一份。
  list: 仅适用于当前角色的列表。每个克隆体各有一份。
  shared variable: 适用于所有角色的变量。
  shared list: 适用于所有角色的列表。
  constant: 给一个不变的值起名字，只在这个角色里用。
  shared constant: 给一个不变的值起名字，所有角色都能用。
  loose: 下面的积木没有帽子，永远不会运行。
  len: 列表的项目数，或文字的字符数。
  min: 两个或更多的值里最小的。
  max: 两个或更多的值里最大的。
  join: 把两个或更多的值连成一段文字。

blocks:
  motion_movesteps: 朝角色面向的方向移动。舞台宽 480 步，高 360 步。
  motion_turnright: 顺时针转动。
  motion_turnleft: 逆时针转动。
  motion_goto: 跳到另一个角色、鼠标指针或随机的位置。
  motion_gotoxy: 跳到一个点。x 从 -240 到 240，y 从 -180 到 180。
  motion_glideto: 滑到目标现在所在的位置，到达后脚本才继续。
  motion_glidesecstoxy: 滑到一个点，到达后脚本才继续。
  motion_pointindirection: 0 向上，90 向右，180 向下，-90 向左。
  motion_pointtowards: 转向另一个角色或鼠标指针。
  motion_changexby: 向右移动；负数向左。
  motion_setx: 左右移动到这个 x 坐标。
  motion_changeyby: 向上移动；负数向下。
  motion_sety: 上下移动到这个 y 坐标。
  motion_ifonedgebounce: 角色碰到边缘时掉头，并回到舞台里。
  motion_setrotationstyle: 选择造型是跟着方向转、只左右翻转，还是保持不动。
  motion_xposition: 角色在舞台中心右边多远。
  motion_yposition: 角色在舞台中心上方多远。
  motion_direction: 角色面向的方向，从 -179 到 180。

  looks_sayforsecs: 显示说话气泡，等待之后收起。
  looks_say: 显示说话气泡，直到下一句话。空文字会收起气泡。
  looks_thinkforsecs: 显示思考气泡，等待之后收起。
  looks_think: 显示思考气泡，直到下一句话。
  looks_switchcostumeto: 按名称或编号换造型。
  looks_nextcostume: 换成下一个造型；最后一个之后是第一个。
  looks_switchbackdropto: 换背景，并启动等待这个背景的脚本。
  looks_switchbackdroptoandwait: 换背景，并等到它启动的脚本全部结束。
  looks_nextbackdrop: 换成下一个背景；最后一个之后是第一个。
  looks_changesizeby: 变大；负数变小。
  looks_setsizeto: 100 是造型原来的大小。角色不能过小，也不能比舞台大太多。
  looks_changeeffectby: 增加一种图形特效。
  looks_seteffectto: 设定一种图形特效。0 表示没有；虚像为 100 时完全看不见。
  looks_cleargraphiceffects: 把所有图形特效设为 0。
  looks_show: 让角色显示出来。
  looks_hide: 隐藏角色，其他角色就碰不到它了。
  looks_gotofrontback: 移到所有角色的前面或后面。
  looks_goforwardbackwardlayers: 向前或向后越过这么多个角色。
  looks_costumenumbername: 当前造型的编号（从 1 起）或名称。
  looks_backdropnumbername: 当前背景的编号（从 1 起）或名称。
  looks_size: 角色的大小，以百分比计。

  sound_playuntildone: 播放声音，并等到它结束。
  sound_play: 开始播放声音，不等待。正在播放的声音会从头开始。
  sound_stopallsounds: 停止所有角色的声音。
  sound_changeeffectby: 增加音调或左右平衡。
  sound_seteffectto: 音调每 10 是一个半音。左右平衡从 -100（左）到 100（右）。
  sound_cleareffects: 把音调和左右平衡设为 0。
  sound_changevolumeby: 调大这个角色的音量；负数调小。
  sound_setvolumeto: 设定这个角色的音量，从 0 到 100。
  sound_volume: 这个角色的音量，从 0 到 100。

  event_whenflagclicked: 作品开始时启动。
  event_whenkeypressed: 每次按下这个键时启动。想让移动更流畅，请在循环里检测按键。
  event_whenthisspriteclicked: 点击这个角色或克隆体时启动。
  event_whenstageclicked: 点击舞台上没有角色的地方时启动。
  event_whenbackdropswitchesto: 有积木换成这个背景时启动。
  event_whenbroadcastreceived: 收到消息时启动；正在运行的话会从头开始。
  event_whengreaterthan: 计时器或响度超过这个数时启动。
  event_whentouchingobject: 角色刚碰到目标时启动。
  event_broadcast: 向所有角色和克隆体发送消息，不等待。
  event_broadcastandwait: 发送消息，并等到它启动的脚本全部结束。

  control_wait: 暂停这段脚本，其他脚本照常运行。
  control_repeat: 把里面的积木运行这么多次。
  control_forever: 不停地运行里面的积木。它后面的积木不会运行。
  control_if: 条件此刻成立就运行里面的积木。要一直检查，请把它放进循环。
  control_if_else: 条件成立时运行前一部分，否则运行后一部分。
  control_wait_until: 暂停这段脚本，直到条件成立。
  control_repeat_until: 重复运行里面的积木，直到条件成立。每一轮之前检查。
  control_stop: 结束脚本。在自制积木里，“这个脚本”只退出这个积木。
  control_start_as_clone: 在这个角色的每个新克隆体里启动。
  control_create_clone_of: 复制一个角色，连同它自己的变量。最多同时有 300 个克隆体。
  control_delete_this_clone: 删除这个克隆体并结束它的脚本。对本体不起作用。
  control_while: 只要条件成立，就重复运行里面的积木。
  control_all_at_once: 把里面的积木运行一次。
  procedures_return: 结束这个自制积木，并报告这个值。
  blk_local: 建立一个只属于这一次调用或这一次运行的变量。
  blk_for: 从一个数数到另一个数，两头都算。不写步长时每次加 1。
  blk_for_in: 依次取出列表的每一项，或文字的每个字符。
  blk_break: 离开这个循环。
  blk_continue: 跳过这一轮剩下的部分，开始下一轮。
  blk_log: 在终端和检查器里显示一个值。在 Scratch 里它什么也不做。
  blk_breakpoint: 在检查器里暂停。在 Scratch 里它什么也不做。
  control_for_each: 让变量从 1 数到这个数，每次都运行里面的积木。
  control_get_counter: 整个作品共用的一个计数。
  control_incr_counter: 把计数加 1。
  control_clear_counter: 把计数设为 0。

  sensing_touchingobject: 角色是否碰到鼠标指针、边缘、另一个角色或它的克隆体。
  sensing_touchingcolor: 角色是否碰到这种颜色。
  sensing_coloristouchingcolor: 角色上第一种颜色的部分是否碰到第二种颜色。
  sensing_distanceto: 从这个角色的中心到另一个角色的中心或鼠标指针有多少步。
  sensing_askandwait: 提出问题，并等待输入回答。
  sensing_answer: 最近一个问题得到的回答。
  sensing_keypressed: 这个键此刻是否按下。
  sensing_mousedown: 鼠标键此刻是否按下。
  sensing_mousex: 鼠标指针的 x 坐标，从 -240 到 240。
  sensing_mousey: 鼠标指针的 y 坐标，从 -180 到 180。
  sensing_setdragmode: 选择玩家能不能拖动这个角色。
  sensing_loudness: 总是 -1，因为作品不能使用麦克风。
  sensing_loud: 总是不成立，因为作品不能使用麦克风。
  sensing_timer: 从点击绿旗或计时器归零起经过的秒数。
  sensing_resettimer: 让计时器从 0 重新开始。
  sensing_of: 另一个角色或舞台的某项属性，或它自己的变量。
  sensing_current: 日期或时间的一部分。星期日是一周的第 1 天。
  sensing_dayssince2000: 从 2000 年 1 月 1 日起的天数，带小数。
  sensing_online: 总是不成立，因为作品不能联网。
  sensing_username: 总是空的，因为没有人登录。

  operator_add: 两数之和。不是数字的文字算作 0。
  operator_subtract: 第一个数减去第二个数。
  operator_multiply: 两数之积。
  operator_divide: 第一个数除以第二个数。1 / 0 得到 Infinity。
  operator_random: 一个随机数，包括两端。两端都没有小数点时是整数。
  operator_gt: 第一个是否更大。文字按字母顺序比较，不分大小写。
  operator_lt: 第一个是否更小。文字按字母顺序比较，不分大小写。
  operator_equals: 两者是否相等，不分大小写。
  operator_and: 两个条件是否都成立。
  operator_or: 是否至少有一个条件成立。
  operator_not: 条件是否不成立。
  operator_join: 把两段文字接在一起，中间不加空格。
  operator_letter_of: 文字中的一个字符，从 1 数起。
  operator_length: 文字有多少个字符。
  operator_contains: 第一段文字里是否有第二段，不分大小写。
  operator_mod: 相除之后的余数，符号与第二个数相同。
  operator_round: 最接近的整数；正好一半时取较大的。
  operator_mathop: 一个数的函数值，角的单位是度。也可以写成 sqrt(9) 这样。

  data_setvariableto: 给变量一个值。简写是 x = 0。
  data_changevariableby: 给变量加上一个数。简写是 x += 1。
  data_showvariable: 在舞台上显示这个变量。
  data_hidevariable: 不在舞台上显示这个变量。
  data_addtolist: 在末尾加入一项。列表最多有 200,000 项。
  data_deleteoflist: 删除一项，后面的项依次前移。
  data_deletealloflist: 清空列表。
  data_insertatlist: 在某个位置插入一项，从那里起的项依次后移。
  data_replaceitemoflist: 改写已有的一项。
  data_itemoflist: 列表中的一项，从 1 数起。没有这一项时是空的。
  data_itemnumoflist: 某一项第一次出现的位置；找不到时是 0。
  data_lengthoflist: 列表有多少项。
  data_listcontainsitem: 列表里是否有这一项。
  data_showlist: 在舞台上显示这个列表。
  data_hidelist: 不在舞台上显示这个列表。

  pen_clear: 擦掉所有笔迹和图章。
  pen_stamp: 在角色所在的位置印下它的样子。
  pen_penDown: 画一个点，此后角色边走边画。
  pen_penUp: 停止画线。
  pen_setPenColorToColor: '选择笔的颜色，可以写 #rrggbb 或一个数。'
  pen_changePenColorParamBy: 增加笔的某项颜色参数。
  pen_setPenColorParamTo: 设定笔的某项颜色参数，从 0 到 100。
  pen_changePenSizeBy: 让线变粗；负数变细。
  pen_setPenSizeTo: 设定线有多少步粗。
  pen_setPenShadeToNumber: 按 Scratch 2 的方式设定笔的明暗，50 是纯色。
  pen_changePenShadeBy: 按 Scratch 2 的方式改变笔的明暗。
  pen_setPenHueToNumber: 按 Scratch 2 的方式设定色相，从 0 到 200。
  pen_changePenHueBy: 按 Scratch 2 的方式改变色相。

  music_playDrumForBeats: 敲一下鼓，并等待这么多拍。
  music_restForBeats: 等待这么多拍。
  music_playNoteForBeats: 演奏一个音符并等它结束。60 是中央 C。
  music_setInstrument: 选择这个角色演奏音符用的乐器。
  music_setTempo: 设定每分钟的拍数，从 20 到 500。
  music_changeTempo: 让音乐变快；负数变慢。
  music_getTempo: 每分钟的拍数。
  music_midiPlayDrumForBeats: 敲最接近这个 MIDI 编号的鼓。
  music_midiSetInstrument: 选择最接近这个 MIDI 编号的乐器。

  tw_getLastKeyPressed: 最后按下的那个键。这是 TurboWarp 的积木，Scratch 没有。
  tw_getButtonIsDown: 鼠标的某个键是否按着。这是 TurboWarp 的积木，Scratch 没有。
  pointerlock_setLocked: 启用后，点一下舞台就会隐藏指针。这时鼠标的 x、y 坐标是它在这一帧里移动的距离。
  pointerlock_isLocked: 指针是否已隐藏并锁定。按 Esc 可以解除。

  motion_scroll_right: &nothing 在 Scratch 3 里不起作用。
  motion_scroll_up: *nothing
  motion_align_scene: *nothing
  motion_xscroll: *nothing
  motion_yscroll: *nothing
  looks_hideallsprites: *nothing
  looks_changestretchby: *nothing
  looks_setstretchto: *nothing
  sensing_userid: *nothing
