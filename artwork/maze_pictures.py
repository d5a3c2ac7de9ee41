"""The costumes of the garden maze: pixel art, 32 dots square, and its screens."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from artwork.pictures import font, noise, save_picture

INK, GOLD, WHITE, PALE = "#1c1830", "#ffd23c", "#ffffff", "#b8c8f0"


def sheet(size: tuple[int, int] = (32, 32)) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", size)
    return image, ImageDraw.Draw(image)


def outlined(image: Image.Image, shadow: int = 0) -> Image.Image:
    """With a dark line round it, and a shadow of the given radius on the ground."""
    result, pen = sheet(image.size)
    if shadow:
        pen.ellipse((16 - shadow, 29, 15 + shadow, 31), (20, 30, 10, 90))
    for offset in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        result.paste(INK, offset, image)
    return Image.alpha_composite(result, image)


def gem(lift: int, shadow: int = 6) -> Image.Image:
    image, pen = sheet()
    top = 3 - lift
    pen.polygon([(11, top), (20, top), (25, top + 6), (16, top + 18), (15, top + 18), (6, top + 6)], "#18b8e8")
    pen.polygon([(20, top + 7), (24, top + 7), (16, top + 18)], "#1078c8")
    pen.polygon([(11, top + 7), (19, top + 7), (15, top + 17)], "#50e0f8")
    pen.polygon([(11, top), (20, top), (24, top + 5), (7, top + 5)], "#98f4ff")
    pen.polygon([(12 + 2 * lift, top), (14 + 2 * lift, top), (11 + 2 * lift, top + 5), (9 + 2 * lift, top + 5)], WHITE)
    return outlined(image, shadow)


def heart(color: str, shine: str) -> Image.Image:
    image, pen = sheet()
    pen.ellipse((5, 4, 16, 15), color)
    pen.ellipse((15, 4, 26, 15), color)
    pen.polygon([(6, 13), (25, 13), (16, 24), (15, 24)], color)
    pen.ellipse((8, 7, 11, 10), shine)
    return outlined(image)


def tree() -> Image.Image:
    image, pen = sheet()
    pen.rectangle((15, 15, 16, 24), "#70482c")
    pen.polygon([(11, 24), (20, 24), (19, 30), (12, 30)], "#c86c3c")
    pen.rectangle((10, 23, 21, 24), "#e89058")
    y, x = np.mgrid[:32, :32]
    leaves = noise(x.shape, 14, 14, 1)
    greens = np.array([(30, 92, 48, 255), (48, 132, 56, 255), (88, 172, 64, 255), (150, 208, 84, 255)], np.uint8)
    crown = greens[np.digitize(0.5 * leaves + (25 - x - y) / 9, (-0.6, 0.1, 0.8))]
    crown[np.hypot(x - 15.5, y - 10) > 8.8 + leaves] = 0
    image.alpha_composite(Image.fromarray(crown))
    for left, top in ((11, 7), (19, 9), (14, 13)):
        pen.rectangle((left, top, left + 1, top + 1), "#ff9c28")
    return outlined(image, 8)


def guard(step: int, eyes: str, strikes: bool = False) -> Image.Image:
    """A suit of armour with nobody in it."""
    image, pen = sheet()
    steel, shade, shine = "#a8b4c8", "#6c7894", "#e4ecf8"
    for left, lift in ((11, step), (17, 1 - step)):
        pen.rectangle((left, 23, left + 3, 29 - lift * 2), shade)
        pen.rectangle((left - (left < 16), 28 - lift * 2, left + 3 + (left > 16), 30 - lift * 2), steel)
    pen.rounded_rectangle((7, 14, 24, 18), 2, steel)
    pen.rectangle((11, 15, 20, 24), "#7c3cb4")
    pen.rectangle((18, 15, 20, 24), "#5c2890")
    pen.line((11, 21, 20, 21), GOLD)
    pen.rounded_rectangle((10, 4, 21, 14), 3, steel)
    pen.rectangle((19, 6, 21, 12), shade)
    pen.line((12, 5, 15, 5), shine)
    pen.rectangle((11, 8, 20, 10), INK)
    pen.rectangle((15, 10, 16, 13), INK)
    for left in (12, 18):
        pen.rectangle((left, 9 - strikes, left + 1, 9), eyes)
    pen.polygon([(15, 3), (15, 1), (19, 1), (21, 3), (18, 2)], "#f04848")
    pen.polygon([(21, 17), (28, 17), (28, 23), (25, 27), (24, 27), (21, 23)], "#d84040", GOLD)
    if strikes:
        pen.line((7, 16, 19, 28), shine, 2)
        pen.line((5, 19, 10, 14), GOLD, 2)
    else:
        pen.rectangle((5, 4 + step, 6, 18 + step), shine)
        pen.line((3, 18 + step, 8, 18 + step), GOLD)
        pen.rectangle((5, 19 + step, 7, 21 + step), shade)
    return outlined(image, 9)


def screen(heading: str, color: str, lines: list[str], chinese: str) -> Image.Image:
    """A heading, and a panel of words whose last line says what to press."""
    letters, pen = sheet((480, 360))
    pen.fontmode = "1"
    pen.text((240, 58), heading, color, font("pixel", 32), "mm")
    border = letters.getchannel("A").filter(ImageFilter.MaxFilter(7))
    image, pen = sheet((480, 360))
    for drop in (0, 4):
        image.paste(INK, (0, drop), border)
    image.alpha_composite(letters)
    top = 292 - 17 * len(lines)
    pen.rounded_rectangle((36, top, 443, 346), 6, (28, 24, 48, 228), GOLD, 2)
    for number, line in enumerate(lines[:-1]):
        pen.text((240, top + 19 + 17 * number), line, PALE if number else WHITE, font("pixel", 8), "mm")
    pen.text((240, 324), lines[-1], GOLD, font("pixel", 16), "mm")
    # Chinese needs smaller dots than the rest.
    image = image.resize((960, 720), Image.Resampling.NEAREST)
    ImageDraw.Draw(image).text((480, 588), chinese, PALE, font("chinese", 24), "mm")
    return image


def ending(words: Image.Image, rays: tuple[str, str], star: Image.Image, extra: Image.Image, y: int) -> Image.Image:
    """The words before a sunburst, with a big figure between two smaller ones."""
    image, pen = sheet((120, 90))
    for ray in range(24):
        pen.pieslice((-40, -58, 159, 141), 15 * ray, 15 * ray + 15, rays[ray % 2])
    image = image.resize((480, 360), Image.Resampling.NEAREST)
    for figure, x, side in ((extra, 112, 96), (star, 240, 160), (extra, 368, 96)):
        image.alpha_composite(figure.resize((side, side), Image.Resampling.NEAREST), (x - side // 2, y - side // 2))
    return Image.alpha_composite(image.resize(words.size, Image.Resampling.NEAREST), words)


def make() -> None:
    calm, angry, red = "#70f0ff", "#ff4030", heart("#f03858", "#ffc0cc")
    rules = [
        "Collect every gem, then find the gate.",
        "W S walk   A D turn   SPACE door   ESC quit",
        "CLICK to look around with the mouse",
        "1 2 4 column width   0 automatic",
        "T textures   L trig tables   M map",
        "PRESS SPACE",
    ]
    won = screen("YOU WIN!", GOLD, ["Every gem is yours.", "SPACE: PLAY AGAIN"], "你赢了！按空格键再玩一次")
    advice = ["Guards are slow, and cannot open doors.", "SPACE: TRY AGAIN"]
    lost = screen("CAUGHT!", "#ff6058", advice, "被抓住了！守卫比你慢，也不会开门。按空格键重来")
    costumes = {
        "gem 1": gem(0),
        "gem 2": gem(1),
        "gem": gem(0, shadow=0),
        "heart": red,
        "lost heart": heart("#484060", "#605878"),
        "tree": tree(),
        "patrol 1": guard(0, calm),
        "patrol 2": guard(1, calm),
        "chase 1": guard(0, angry),
        "chase 2": guard(1, angry),
        "attack": guard(0, angry, strikes=True),
        "title": screen("GARDEN MAZE", GOLD, rules, "收集所有宝石，找到大门。W S 前进后退，A D 或鼠标转身，空格键开门"),
        "won": ending(won, ("#ff9c38", "#ffb850"), gem(0, shadow=0), gem(1, shadow=0), 182),
        "lost": ending(lost, ("#482c60", "#583870"), guard(0, angry, strikes=True), guard(1, angry), 172),
    }
    for name, costume in costumes.items():
        save_picture(costume, f"maze/costumes/{name.replace(' ', '-')}.png")
