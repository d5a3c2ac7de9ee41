"""The costumes and sounds that come with blockvm, by their English or Chinese names."""

from pathlib import Path

_FOLDER = Path(__file__).parent

COSTUMES: dict[str, tuple[str, ...]] = {
    "apple": ("苹果",),
    "ball": ("球", "小球"),
    "balloon": ("气球",),
    "banana": ("香蕉",),
    "basket": ("篮子",),
    "bird": ("鸟", "小鸟"),
    "bomb": ("炸弹",),
    "car": ("汽车", "小车"),
    "cat": ("猫", "小猫"),
    "cloud": ("云", "云朵"),
    "coin": ("金币",),
    "dog": ("狗", "小狗"),
    "fish": ("鱼", "小鱼"),
    "flower": ("花", "小花"),
    "ghost": ("幽灵",),
    "heart": ("爱心",),
    "key": ("钥匙",),
    "mouse": ("老鼠", "小老鼠"),
    "paddle": ("挡板",),
    "robot": ("机器人",),
    "rocket": ("火箭",),
    "star": ("星星",),
    "tree": ("树", "大树"),
}
SOUNDS: dict[str, tuple[str, ...]] = {
    "beep": ("哔",),
    "bell": ("铃声",),
    "boom": ("爆炸",),
    "bounce": ("弹跳",),
    "coin": ("金币",),
    "jump": ("跳跃",),
    "laser": ("激光",),
    "lose": ("失败",),
    "meow": ("喵",),
    "pop": ("啵",),
    "win": ("胜利",),
    "woof": ("汪",),
}
_KINDS = {"costume": (COSTUMES, "svg"), "sound": (SOUNDS, "wav")}


def names(kind: str) -> dict[str, str]:
    """Every name of a "costume" or a "sound", with the English one that it stands for."""
    return {name: english for english, others in _KINDS[kind][0].items() for name in (english, *others)}


def find(kind: str, name: str) -> Path | None:
    english = names(kind).get(name.strip().lower())
    return _FOLDER / f"{kind}s" / f"{english}.{_KINDS[kind][1]}" if english else None
