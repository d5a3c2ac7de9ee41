# Simplified Chinese. en.yaml explains the format. Spaces next to Chinese characters do not count when reading.

keywords:
  define: 定义
  else: 否则
  else if: [否则如果 $CONDITION 那么, 否则如果 $CONDITION]
  end: 结束
  use: 使用 $NAME
  variable: 变量 $NAME
  list: 列表 $NAME
  shared variable: 共享变量 $NAME
  shared list: 共享列表 $NAME
  constant: 常量 $NAME
  shared constant: 共享常量 $NAME
  loose: 散放的积木
  len: 长度 $VALUE
  min: 最小值 $VALUES
  max: 最大值 $VALUES
  join: 连接 $VALUES
  true: 真
  false: 假
  result: 结果
  opcode: 操作码 $NAME

cues:
  test: 测试
  sets a name: [将, 变量, 列表, 局部变量, 常量, 对于]
  holds blocks: [如果, 重复, 对于]
  starts a script: 当

marks:
  motion: 运动
  looks: 外观
  sound: 声音
  event: 事件
  control: 控制
  sensing: 侦测
  operator: 运算
  data: 变量
  list: 列表
  pen: 画笔
  music: 音乐
  custom: [自制积木, 自制]
  no refresh: [运行时不刷新屏幕, 不刷新屏幕]
  shared: 共享
  duplicate: 重复定义
  comment: 注释
  number: 数字
  truth: 真假值
  code: 代码
  parameters: 参数
  defaults: 默认值
  hat: 帽子
  mouth: 包含
  shadow: 影子
  mutation: 附加数据

blocks:
  motion_movesteps: 移动 $STEPS 步
  motion_turnright: [右转 $DEGREES 度, 右转 ↻ $DEGREES 度, 右转 @turnRight $DEGREES 度]
  motion_turnleft: [左转 $DEGREES 度, 左转 ↺ $DEGREES 度, 左转 @turnLeft $DEGREES 度]
  motion_goto: 移到 $TO
  motion_gotoxy: "移到 x: $X y: $Y"
  motion_glideto: 在 $SECS 秒内滑行到 $TO
  motion_glidesecstoxy: "在 $SECS 秒内滑行到 x: $X y: $Y"
  motion_pointindirection: 面向 $DIRECTION 方向
  motion_pointtowards: 面向 $TOWARDS
  motion_changexby: 将x坐标增加 $DX
  motion_setx: 将x坐标设为 $X
  motion_changeyby: 将y坐标增加 $DY
  motion_sety: 将y坐标设为 $Y
  motion_ifonedgebounce: 碰到边缘就反弹
  motion_setrotationstyle: 将旋转方式设为 $STYLE
  motion_xposition: x坐标
  motion_yposition: y坐标
  motion_direction: 方向
  motion_scroll_right: 向右滚动 $DISTANCE
  motion_scroll_up: 向上滚动 $DISTANCE
  motion_align_scene: 和场景 $ALIGNMENT 对齐
  motion_xscroll: x滚动位置
  motion_yscroll: y滚动位置

  looks_sayforsecs: 说 $MESSAGE $SECS 秒
  looks_say: 说 $MESSAGE
  looks_thinkforsecs: 思考 $MESSAGE $SECS 秒
  looks_think: 思考 $MESSAGE
  looks_switchcostumeto: 换成 $COSTUME 造型
  looks_nextcostume: 下一个造型
  looks_switchbackdropto: 换成 $BACKDROP 背景
  looks_switchbackdroptoandwait: 换成 $BACKDROP 背景并等待
  looks_nextbackdrop: 下一个背景
  looks_changesizeby: 将大小增加 $CHANGE
  looks_setsizeto: [将大小设为 $SIZE, 将大小设为 $SIZE %]
  looks_changeeffectby: 将 $EFFECT 特效增加 $CHANGE
  looks_seteffectto: [将 $EFFECT 特效设定为 $VALUE, 将 $EFFECT 特效设为 $VALUE]
  looks_cleargraphiceffects: 清除图形特效
  looks_show: 显示
  looks_hide: 隐藏
  looks_gotofrontback:
    - 移到最 $FRONT_BACK
    - {words: 移到最前面, FRONT_BACK: front}
    - {words: 移到最后面, FRONT_BACK: back}
  looks_goforwardbackwardlayers:
    - $FORWARD_BACKWARD $NUM 层
    - {words: 前移 $NUM 层, FORWARD_BACKWARD: forward}
    - {words: 后移 $NUM 层, FORWARD_BACKWARD: backward}
  looks_costumenumbername: [造型 $NUMBER_NAME, {words: 造型编号, NUMBER_NAME: number}, {words: 造型名称, NUMBER_NAME: name}]
  looks_backdropnumbername: [背景 $NUMBER_NAME, {words: 背景编号, NUMBER_NAME: number}, {words: 背景名称, NUMBER_NAME: name}]
  looks_size: 大小
  looks_hideallsprites: 隐藏所有角色
  looks_changestretchby: 伸缩 $CHANGE
  looks_setstretchto: [设置伸缩为 $STRETCH %, 设置伸缩为 $STRETCH]

  sound_playuntildone: 播放声音 $SOUND_MENU 等待播完
  sound_play: 播放声音 $SOUND_MENU
  sound_stopallsounds: 停止所有声音
  sound_changeeffectby: 将 $EFFECT 音效增加 $VALUE
  sound_seteffectto: 将 $EFFECT 音效设为 $VALUE
  sound_cleareffects: 清除音效
  sound_changevolumeby: 将音量增加 $VOLUME
  sound_setvolumeto: [将音量设为 $VOLUME %, 将音量设为 $VOLUME]
  sound_volume: 音量

  event_whenflagclicked: [当绿旗被点击, 点击绿旗时, 当绿旗被点击时, 当 ⚑ 被点击, 当 @greenFlag 被点击]
  event_whenkeypressed: 当按下 $KEY_OPTION 键
  event_whenthisspriteclicked: 当角色被点击
  event_whenstageclicked: 当舞台被点击
  event_whenbackdropswitchesto: 当背景换成 $BACKDROP
  event_whenbroadcastreceived: 当接收到 $BROADCAST_OPTION
  event_whentouchingobject: 当该角色碰到 $TOUCHINGOBJECTMENU
  event_whengreaterthan: 当 $WHENGREATERTHANMENU > $VALUE
  event_broadcast: 广播 $BROADCAST_INPUT
  event_broadcastandwait: 广播 $BROADCAST_INPUT 并等待

  control_wait: 等待 $DURATION 秒
  control_repeat: 重复执行 $TIMES 次
  control_forever: 重复执行
  control_if: [如果 $CONDITION 那么, 如果 $CONDITION]
  control_if_else: 如果 $CONDITION 那么
  control_wait_until: 等待 $CONDITION
  control_repeat_until: 重复执行直到 $CONDITION
  control_stop:
    - 停止 $STOP_OPTION
    - {words: 停止全部脚本, STOP_OPTION: all}
    - {words: 停止这个脚本, STOP_OPTION: this script}
    - {words: 返回, STOP_OPTION: this script}
  control_start_as_clone: 当作为克隆体启动时
  control_create_clone_of: 克隆 $CLONE_OPTION
  control_delete_this_clone: 删除此克隆体
  control_while: 当 $CONDITION 重复执行
  control_all_at_once: 所有脚本
  procedures_return: 返回 $VALUE
  blk_local: [局部变量 $NAME = $VALUE, 局部变量 $NAME, 局部 $NAME = $VALUE, 局部 $NAME]
  blk_for:
    - 对于 $NAME 从 $FROM 到 $TO 步长 $STEP
    - 对于 $NAME 从 $FROM 到 $TO
    - 对于 $NAME = $FROM 到 $TO 步长 $STEP
    - 对于 $NAME = $FROM 到 $TO
  blk_for_in: [对于 $NAME 取自 $ITEMS, 对于 $NAME 在 $ITEMS 中]
  blk_break: [跳出循环, 跳出]
  blk_continue: [继续下一轮, 继续]
  blk_log: [记录 $MESSAGE, 日志 $MESSAGE]
  blk_breakpoint: 断点
  control_for_each: 对于 $VALUE 中的每个 $VARIABLE
  control_get_counter: 计数器
  control_incr_counter: 计数器加一
  control_clear_counter: 计数器归零

  sensing_touchingobject: 碰到 $TOUCHINGOBJECTMENU ?
  sensing_touchingcolor: 碰到颜色 $COLOR ?
  sensing_coloristouchingcolor: 颜色 $COLOR 碰到 $COLOR2 ?
  sensing_distanceto: 到 $DISTANCETOMENU 的距离
  sensing_askandwait: 询问 $QUESTION 并等待
  sensing_answer: 回答
  sensing_keypressed: 按下 $KEY_OPTION 键?
  sensing_mousedown: 按下鼠标?
  sensing_mousex: 鼠标的x坐标
  sensing_mousey: 鼠标的y坐标
  sensing_setdragmode: 将拖动模式设为 $DRAG_MODE
  sensing_loudness: 响度
  sensing_loud: 响声?
  sensing_timer: 计时器
  sensing_resettimer: 计时器归零
  sensing_of: $OBJECT 的 $PROPERTY
  sensing_current: 当前时间的 $CURRENTMENU
  sensing_dayssince2000: 2000年至今的天数
  sensing_online: 在线?
  sensing_username: 用户名
  sensing_userid: 用户id

  operator_add: $NUM1 + $NUM2
  operator_subtract: $NUM1 - $NUM2
  operator_multiply: $NUM1 * $NUM2
  operator_divide: $NUM1 / $NUM2
  operator_random: 在 $FROM 和 $TO 之间取随机数
  operator_gt: $OPERAND1 > $OPERAND2
  operator_lt: $OPERAND1 < $OPERAND2
  operator_equals: $OPERAND1 = $OPERAND2
  operator_and: $OPERAND1 与 $OPERAND2
  operator_or: $OPERAND1 或 $OPERAND2
  operator_not: $OPERAND 不成立
  operator_join: 连接 $STRING1 和 $STRING2
  operator_letter_of: $STRING 的第 $LETTER 个字符
  operator_length: $STRING 的字符数
  operator_contains: $STRING1 包含 $STRING2 ?
  operator_mod: $NUM1 除以 $NUM2 的余数
  operator_round: 四舍五入 $NUM
  operator_mathop: $OPERATOR $NUM

  data_setvariableto: [将 $VARIABLE 设为 $VALUE, 将 $VARIABLE 设定为 $VALUE]
  data_changevariableby: 将 $VARIABLE 增加 $VALUE
  data_showvariable: 显示变量 $VARIABLE
  data_hidevariable: 隐藏变量 $VARIABLE
  data_addtolist: 将 $ITEM 加入 $LIST
  data_deleteoflist: 删除 $LIST 的第 $INDEX 项
  data_deletealloflist: 删除 $LIST 的全部项目
  data_insertatlist: 在 $LIST 的第 $INDEX 项前插入 $ITEM
  data_replaceitemoflist: 将 $LIST 的第 $INDEX 项替换为 $ITEM
  data_itemoflist: $LIST 的第 $INDEX 项
  data_itemnumoflist: $LIST 中第一个 $ITEM 的编号
  data_lengthoflist: $LIST 的项目数
  data_listcontainsitem: $LIST 包含 $ITEM ?
  data_showlist: 显示列表 $LIST
  data_hidelist: 隐藏列表 $LIST

  pen_clear: 全部擦除
  pen_stamp: 图章
  pen_penDown: 落笔
  pen_penUp: 抬笔
  pen_setPenColorToColor: 将笔的颜色设为 $COLOR
  pen_changePenColorParamBy: 将笔的 $COLOR_PARAM 增加 $VALUE
  pen_setPenColorParamTo: 将笔的 $COLOR_PARAM 设为 $VALUE
  pen_changePenSizeBy: 将笔的粗细增加 $SIZE
  pen_setPenSizeTo: 将笔的粗细设为 $SIZE
  pen_setPenShadeToNumber: 将笔的亮度设为 $SHADE
  pen_changePenShadeBy: 将笔的亮度增加 $SHADE
  pen_setPenHueToNumber: 将笔的色相设为 $HUE
  pen_changePenHueBy: [将笔的色相增加 $HUE, 将笔的颜色增加 $HUE]

  music_playDrumForBeats: 击打 $DRUM $BEATS 拍
  music_restForBeats: 休止 $BEATS 拍
  music_playNoteForBeats: 演奏音符 $NOTE $BEATS 拍
  music_setInstrument: 将乐器设为 $INSTRUMENT
  music_setTempo: 将演奏速度设定为 $TEMPO
  music_changeTempo: 将演奏速度增加 $TEMPO
  music_getTempo: 演奏速度
  music_midiPlayDrumForBeats: 击打MIDI乐器 $DRUM $BEATS 拍
  music_midiSetInstrument: 将MIDI乐器设为 $INSTRUMENT

  tw_getLastKeyPressed: 最后按下的键
  tw_getButtonIsDown: 按下鼠标 $MOUSE_BUTTON?
  pointerlock_setLocked: 将鼠标锁定设为 $enabled
  pointerlock_isLocked: 鼠标已锁定?

# What examples of blocks show in their slots.
examples:
  Hello!: 你好！
  Hmm...: 嗯……
  What's your name?: 你叫什么名字？
  apple: 苹果
  "apple ": 苹果
  banana: 香蕉
  thing: 东西
  sprite: 角色
  costume: 造型
  backdrop: 背景
  sound: 声音
  message: 消息
  variable: 变量
  list: 列表

menus:
  place: {_random_: 随机位置, _mouse_: 鼠标指针}
  aim: {_random_: 随机方向, _mouse_: 鼠标指针}
  touchable: {_edge_: [舞台边缘, 边缘], _mouse_: 鼠标指针}
  landmark: {_mouse_: 鼠标指针}
  original: {_myself_: 自己}
  owner: {_stage_: 舞台}
  property:
    x position: [x坐标, x 坐标]
    y position: [y坐标, y 坐标]
    direction: 方向
    "costume #": 造型编号
    costume name: 造型名称
    size: 大小
    volume: 音量
    "backdrop #": 背景编号
    backdrop name: 背景名称
  key:
    space: 空格
    any: 任意
    enter: 回车
    escape: Esc
    backspace: [退格, 退格键]
    delete: [删除, 删除键]
    shift: [Shift, 上档键]
    caps lock: 大写锁定
    scroll lock: 滚动锁定
    control: [Ctrl, 控制键]
    insert: [插入, 插入键]
    home: [Home, 起始键]
    end: [End, 结束键]
    page up: 上翻页
    page down: 下翻页
    up arrow: [↑, 上移键, 上]
    down arrow: [↓, 下移键, 下]
    left arrow: [←, 左移键, 左]
    right arrow: [→, 右移键, 右]
  mouse button: {0: [(0) 左键, 左键], 1: [(1) 中键, 中键], 2: [(2) 右键, 右键]}
  switch: {"true": [启用, 开启], "false": [禁用, 关闭]}
  stop:
    all: [全部脚本, 全部]
    this script: 这个脚本
    other scripts in sprite: 该角色的其他脚本
    other scripts in stage: 舞台的其他脚本
  backdrop: {next backdrop: 下一个背景, previous backdrop: 上一个背景, random backdrop: 随机背景}
  effect: {COLOR: 颜色, FISHEYE: 鱼眼, WHIRL: 漩涡, PIXELATE: 像素化, MOSAIC: 马赛克, BRIGHTNESS: 亮度, GHOST: 虚像}
  sound effect: {PITCH: 音调, PAN: 左右平衡}
  sensor: {LOUDNESS: 响度, TIMER: 计时器}
  date part: {YEAR: 年, MONTH: 月, DATE: 日, DAYOFWEEK: 星期, HOUR: 时, MINUTE: 分, SECOND: 秒}
  function: {abs: 绝对值, floor: 向下取整, ceiling: 向上取整, sqrt: 平方根}
  pen parameter: {color: 颜色, saturation: 饱和度, brightness: 亮度, transparency: 透明度}
  drag mode: {draggable: 可拖动, not draggable: 不可拖动}
  front or back: {front: 前面, back: 后面}
  forward or backward: {forward: 前移, backward: 后移}
  number or name: {number: 编号, name: 名称}
  rotation style: {left-right: 左右翻转, don't rotate: 不可旋转, all around: 任意旋转}
  alignment: {bottom-left: 左下角, bottom-right: 右下角, middle: 中间, top-left: 左上角, top-right: 右上角}
  # The item number of a list block.
  index: {last: 末尾, all: 全部, random: 随机}
  drum:
    1: (1) 小军鼓
    2: (2) 低音鼓
    3: (3) 敲鼓边
    4: (4) 碎音钹
    5: (5) 开击踩镲
    6: (6) 闭击踩镲
    7: (7) 铃鼓
    8: (8) 手掌
    9: (9) 音棒
    10: (10) 木鱼
    11: (11) 牛铃
    12: (12) 三角铁
    13: (13) 邦戈鼓
    14: (14) 康加鼓
    15: (15) 卡巴萨
    16: (16) 刮瓜
    17: (17) 颤音器
    18: (18) 锯加鼓
  instrument:
    1: (1) 钢琴
    2: (2) 电钢琴
    3: (3) 风琴
    4: (4) 吉他
    5: (5) 电吉他
    6: (6) 贝斯
    7: (7) 拨弦
    8: (8) 大提琴
    9: (9) 长号
    10: (10) 单簧管
    11: (11) 萨克斯管
    12: (12) 长笛
    13: (13) 木长笛
    14: (14) 巴松管
    15: (15) 唱诗班
    16: (16) 颤音琴
    17: (17) 八音盒
    18: (18) 钢鼓
    19: (19) 马林巴琴
    20: (20) 合成主音
    21: (21) 合成柔音
