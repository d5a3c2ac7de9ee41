"""The costumes of the horror maze. Most have two pixels for each step of the stage."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from artwork.creature import face, figure
from artwork.pictures import blur, clouds, cover, font, noise, picture, ramp, save_picture

BONE, ASH, RED = (222, 216, 200), (150, 146, 136), (186, 22, 18)
CAPTIONS = {
    "floor 1": ("Find the key. Find the way out.", "找到钥匙，找到出口。"),
    "floor 2": ("The stairs led only to more corridors.", "楼梯尽头，还是走廊。"),
    "floor 3": ("The last door. It is already awake.", "最后一道门。它已经醒了。"),
    "locked": ("Locked.", "锁住了。"),
    "key taken": ("Something heard that.", "有什么东西听见了。"),
}
Line = tuple[str, str, int, int, tuple[int, int, int]]
"""Text, font, size, the y of its middle, and colour."""


def lettering(lines: list[Line], height: int = 720) -> Image.Image:
    sheet = Image.new("RGBA", (960, height))
    for text, name, size, y, color in lines:
        ImageDraw.Draw(sheet).text((480, y), text, color, font(name, size), "mm")
    return sheet


def shadowed(sheet: Image.Image) -> Image.Image:
    shadow = Image.new("RGBA", sheet.size)
    shadow.putalpha(sheet.getchannel("A").filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.GaussianBlur(4)))
    # Scratch shows a half-size bitmap by dropping pixels, which a little blur makes up for.
    return Image.alpha_composite(shadow, sheet).filter(ImageFilter.GaussianBlur(0.6))


def scrawl(text: str, size: int, y: int) -> Image.Image:
    """Worn red letters that have run."""
    ink = np.asarray(lettering([(text, "serif", size, y, RED)]).getchannel("A"), float) / 255
    ink = ramp(blur(ink, 2.2) + 0.13 * clouds(ink.shape, 50, 1), 0.26, 0.42)
    staying = 1 - 0.6 * np.exp(-5.2 * np.clip(noise(ink.shape, 190, 1, 2)[0], 0, 1) ** 2.5)
    for row in range(1, len(ink)):
        ink[row] = np.maximum(ink[row], ink[row - 1] * np.minimum(staying, 0.985))
    shade = 0.85 + 0.25 * clouds(ink.shape, 14, 3)
    return picture(np.array(RED) / 255 * shade[..., None], ramp(ink, 0.25, 0.6))


def title() -> Image.Image:
    lines = [
        ("Find the key, unlock the door, and get out. It follows your footsteps.", "serif", 26, 500, BONE),
        ("W S  walk      A D  sidestep      ← →  turn      click for mouse look", "chinese", 23, 545, ASH),
        ("W S 前进后退　A D 侧移　← → 转身　点击后用鼠标转身　空格键开始", "chinese", 20, 582, ASH),
        ("Press SPACE to go in", "serif", 34, 638, BONE),
        ("Sudden frights, loud sounds and flickering light", "serif", 19, 690, ASH),
    ]
    return shadowed(Image.alpha_composite(lettering(lines), scrawl("IT HEARS YOU", 116, 105)))


def caught() -> Image.Image:
    lines = [
        ("它抓到你了", "chinese", 26, 585, ASH),
        ("Press SPACE to try again   空格键重来", "chinese", 26, 660, BONE),
    ]
    return shadowed(Image.alpha_composite(lettering(lines), scrawl("IT FOUND YOU", 96, 490)))


def escaped() -> Image.Image:
    """A wood at dawn, in four layers of mist. Someone is standing among the trees."""
    y, x = np.mgrid[:720, :960].astype(float)
    mist = cover(
        np.zeros((720, 960, 3)) + np.array([0.13, 0.17, 0.23]),
        (0.80, 0.72, 0.60),
        ramp(np.hypot((x - 560) / 2, y - 440), 470, 0),
    )
    scene, random = picture(mist, np.ones_like(x)), np.random.default_rng(4)
    for layer, (trees, strength) in enumerate(((16, 0.2), (9, 0.42), (4, 0.7), (2, 0.96))):
        sheet = Image.fromarray((y > 470 + 45 * layer + 16 * noise(x.shape, 7, 1, layer)).astype(np.uint8) * 255)
        for place in np.linspace(40, 920, trees) + random.uniform(-30, 30, trees):
            _branch(
                ImageDraw.Draw(sheet), random, complex(place, 500 + 50 * layer), -1j * (95 + 42 * layer), 7 + 9 * layer
            )
        scene.alpha_composite(picture(mist * 0.06, blur(np.asarray(sheet) / 255, 1.6 - 0.3 * layer) * strength))
        if layer == 1:
            watcher = np.asarray(figure(400, 1).resize((170, 170))) / 255
            scene.alpha_composite(picture(watcher[..., :3] * 0.4 + 0.08, watcher[..., 3] * 0.85), (460, 392))
    lines = [
        ("YOU GOT OUT", "serif", 84, 150, BONE),
        ("You left the door open.", "serif", 30, 600, BONE),
        ("Press SPACE to play again   空格键再玩一次", "chinese", 24, 670, ASH),
    ]
    return Image.alpha_composite(scene, shadowed(lettering(lines)))


def _branch(pen: ImageDraw.ImageDraw, random: np.random.Generator, foot: complex, reach: complex, width: float) -> None:
    tip = foot + reach
    pen.line([foot.real, foot.imag, tip.real, tip.imag], 255, round(width))
    pen.circle((tip.real, tip.imag), width / 2 - 0.5, 255)
    if width > 1.5:
        _branch(pen, random, tip, reach * 0.8 * np.exp(1j * random.uniform(-0.25, 0.25)), width * 0.74)
        _branch(
            pen,
            random,
            tip,
            reach * 0.6 * np.exp(1j * random.choice([-1, 1]) * random.uniform(0.5, 1)),
            width * 0.45 + 0.4,
        )


def key() -> Image.Image:
    y, x = np.mgrid[-1:1:256j, -1:1:256j]
    y += 0.35
    shaft = np.hypot(x, y - np.clip(y, -0.1, 0.48))
    bow = abs(np.hypot(x, y + 0.26) - 0.15)
    teeth = np.hypot(x - np.clip(x, 0, 0.14), abs(y - 0.37) - 0.06)
    away = np.minimum(np.minimum(shaft, bow), teeth)
    brass = cover(np.zeros((256, 256, 3)) + np.array([1.0, 0.72, 0.25]), (1.0, 0.98, 0.8), ramp(away, 0.035, 0))
    return picture(brass, np.maximum(ramp(away, 0.042, 0.032), 0.35 * ramp(np.hypot(x, (y - 0.05) / 1.3), 0.5, 0) ** 2))


def darkness() -> Image.Image:
    """Black, thinner where the lamp points, with the grain of old film."""
    y, x = np.mgrid[-180:180, -240:240].astype(float)
    grain = np.random.default_rng(1).integers(0, 3, x.shape) * 0.04
    return picture(np.zeros((360, 480, 3)), ramp(np.hypot(x / 1.2, y - 10), 40, 275) * 0.92 + grain)


def make() -> None:
    costumes = {
        "walk 1": figure(768, -1).reduce(2),
        "walk 2": figure(768, 1).reduce(2),
        "reach": figure(768, 0, reaching=True).reduce(2),
        "grin": face(720, 0.15),
        "scream": face(720, 1),
        "key": key().resize((384, 384)),
        "darkness": darkness(),
        "black": Image.new("RGB", (480, 360)),
        "title": title(),
        "caught": caught(),
        "escaped": escaped(),
    }
    for name, (english, chinese) in CAPTIONS.items():
        costumes[name] = shadowed(lettering([(english, "serif", 32, 28, BONE), (chinese, "chinese", 22, 70, ASH)], 96))
    for name, costume in costumes.items():
        save_picture(costume, f"horror/costumes/{name.replace(' ', '-')}.png")
