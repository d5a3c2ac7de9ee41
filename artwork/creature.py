"""The monster of the horror maze, modelled as a relief and lit from below by the player's lamp."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from artwork.pictures import Field, blur, clouds, cover, noise, picture, ramp

SKIN = np.array([0.86, 0.87, 0.80])
BLOOD = (0.13, 0.01, 0.01)
BLACK = (0.0, 0.0, 0.0)
Joint = tuple[float, float, float]
"""x, y and thickness."""


def face(size: int, gape: float) -> Image.Image:
    """A square picture, with the jaw dropped by `gape`, from 0 to 1."""
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    # No real face is the same on both sides.
    x, y = x + 0.022 * clouds(x.shape, 4, 1) + 0.03 * y * y, y + 0.025 * clouds(x.shape, 4, 9) + 0.035 * x
    chin = 0.72 + 0.24 * gape
    narrowing = 1 - 0.40 * ramp(y, -0.2, 1.0)
    outline = np.hypot(x / (0.56 * narrowing), np.where(y < -0.25, (y + 0.25) / 0.66, (y + 0.25) / (chin + 0.25)))
    eye = np.hypot((abs(x) - 0.235) / 0.150, (y + 0.215 - 0.22 * (0.235 - abs(x))) / (0.115 + 0.03 * gape))
    mouth_y, mouth_height = 0.36 + 0.16 * gape, 0.075 + 0.25 * gape
    grin = y - mouth_y + (2.1 - 1.5 * gape) * x * x
    mouth = (abs(x / (0.35 - 0.10 * gape)) ** 2.4 + abs(grin / mouth_height) ** 2.4) ** (1 / 2.4)
    mouth = abs(mouth + 0.07 * noise(x.shape, 40, 14, 3))

    colors = _lit(_skull(x, y, outline, eye, mouth), size) * _skin(x, y, eye, mouth)
    colors *= ramp(outline, 1.02, 0.62)[..., None] * ramp(y, -1.05, -0.3)[..., None]
    colors = cover(colors, BLACK, ramp(eye + 0.1 * clouds(x.shape, 14, 5), 1.2, 0.82))
    colors = cover(colors, BLACK, 1.6 * _spot(abs(x), y, 0.042, 0.095, 0.026, 0.052))
    colors = cover(colors, BLOOD, ramp(mouth, 1.16, 1.0))
    colors = cover(colors, BLACK, ramp(mouth, 0.98, 0.62))
    colors = _with_teeth(colors, x, grin / mouth_height, mouth, 0.95 - 0.52 * gape)
    stare = np.hypot(abs(x) - 0.222, y + 0.205)
    colors = cover(colors, (0.5, 0.03, 0.02), 0.75 * np.exp(-((stare / 0.05) ** 2)))
    colors = cover(colors, (1.0, 0.97, 0.88), ramp(stare, 0.027, 0.017) * ramp(stare, 0.004, 0.011 * gape + 0.0041))
    hair = _hair(size)
    return picture(cover(colors, (0.012, 0.012, 0.012), hair), np.maximum(ramp(outline, 1.03, 0.98), hair))


def _spot(x: Field, y: Field, at_x: float, at_y: float, width: float, height: float) -> Field:
    return np.exp(-(((x - at_x) / width) ** 2) - ((y - at_y) / height) ** 2)


def _skull(x: Field, y: Field, outline: Field, eye: Field, mouth: Field) -> Field:
    aside = abs(x)
    relief = 0.42 * np.sqrt(np.clip(1 - outline**2, 0, 1))
    relief += 0.055 * _spot(aside, y + 0.35 * aside, 0.2, -0.30, 0.2, 0.06)  # brow
    relief += 0.075 * _spot(aside, y + 0.3 * aside, 0.35, 0.11, 0.12, 0.07)  # cheekbones
    relief -= 0.100 * _spot(aside, y, 0.33, 0.24, 0.10, 0.15)  # hollow cheeks
    relief -= 0.050 * _spot(aside, y, 0.47, -0.42, 0.08, 0.14)  # temples
    relief += 0.085 * _spot(x, y, 0, -0.03, 0.05, 0.15) + 0.035 * _spot(aside, y, 0.06, 0.08, 0.04, 0.05)  # nose
    relief -= 0.13 * ramp(eye, 1.55, 0.6) + 0.08 * ramp(mouth, 1.15, 0.8) - 0.02 * ramp(mouth, 1.7, 1.15)
    relief += 0.0022 * np.sin(eye * 17 + 3 * clouds(x.shape, 8, 2)) * ramp(eye, 2.2, 1.2)  # wrinkles
    relief += 0.0035 * noise(x.shape, 90, 9, 4) * ramp(mouth, 1.9, 1.1)
    relief += 0.0030 * noise(x.shape, 9, 70, 6) * ramp(y, -0.35, -0.55)
    return relief + 0.0035 * clouds(x.shape, 22, 7)


def _lit(relief: Field, size: int) -> Field:
    down, across = np.gradient(blur(relief, size / 700), 2 / size)
    facing = np.clip((0.22 * across - 0.62 * down + 0.75) / np.sqrt(1 + across**2 + down**2), 0, 1)
    creases = np.clip(1 + 11 * (relief - blur(relief, size / 36)), 0.15, 1.1)
    return ((0.05 + 0.92 * facing**1.9) * creases + 0.22 * facing**50)[..., None]


def _skin(x: Field, y: Field, eye: Field, mouth: Field) -> Field:
    colors = SKIN * (0.92 + 0.14 * clouds(x.shape, 9, 11))[..., None]
    veins = ramp(abs(clouds(x.shape, 7, 21)), 0.035, 0) * ramp(noise(x.shape, 6, 6, 22), -0.3, 0.6)
    colors = cover(colors, (0.16, 0.17, 0.22), 0.7 * veins)
    colors = cover(colors, (0.26, 0.13, 0.13), 0.9 * ramp(eye, 1.9, 0.9) + 0.7 * ramp(mouth, 1.6, 1.0))
    reach = 0.12 + 0.5 * noise(x.shape, 85, 2, 23)
    tears = ramp(abs(abs(x) - 0.24), 0.13, 0.05) * ramp(y, -0.25, -0.15) * ramp(y - reach, 0.1, -0.25)
    return cover(colors, (0.05, 0.02, 0.02), 0.95 * tears)


def _with_teeth(colors: Field, x: Field, height: Field, mouth: Field, length: float) -> Field:
    for seed, jaw in enumerate((-1, 1)):
        along = x * 23 + 0.6 * np.sin(x * 19 + seed) + seed / 2
        lengths = length * np.random.default_rng(seed).uniform(0.55, 1.2, 64)[np.floor(along).astype(int) % 64]
        gum = np.clip(1 - np.clip(mouth**2.4 - abs(height) ** 2.4, 0, 1), 0, 1) ** (1 / 2.4)
        grown = (gum - jaw * height) / lengths
        middle = 1 - abs(along % 1 - 0.5) * 2
        tooth = ramp(middle - np.clip(grown, 0, 2) ** 2.2, 0.05, 0.25) * ramp(mouth, 1.0, 0.9)
        shine = (0.3 + 0.7 * middle) * ramp(grown, -0.1, 0.5) * ramp(abs(x), 0.42, 0.05)
        colors = cover(colors, np.array([0.88, 0.82, 0.64]) * shine[..., None], tooth)
    return colors


def _hair(size: int) -> Field:
    random, sheet = np.random.default_rng(5), Image.new("L", (size * 2, size * 2))
    fall = np.linspace(0, 1, 40)
    for strand in range(700):
        stray = strand % 28 == 0
        spread = random.choice([-1, 1]) * (random.uniform(0.05, 0.5) if stray else random.uniform(0.5, 0.72))
        x = spread * np.sin(np.minimum(fall * 2.7, np.pi / 2)) ** 0.8 * (1 - 0.2 * fall**2)
        x += 0.025 * fall * np.sin(fall * random.uniform(4, 12) + random.uniform(0, 6))
        y = -0.93 + random.uniform(0, 0.06) + fall**1.5 * random.uniform(1.1, 1.9)
        ImageDraw.Draw(sheet).line(list(zip((x + 1) * size, (y + 1) * size, strict=True)), 255, 1 + size // 400)
    return np.asarray(sheet.reduce(2), float) / 255


def figure(size: int, stride: float, reaching: bool = False) -> Image.Image:
    """The whole of it, too tall and too thin. `stride` runs from -1 to 1."""
    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    x = x + 0.008 * clouds(x.shape, 12, 30) - 0.03 * stride * (1 - y) / 2
    limbs: list[list[Joint]] = [
        [(0.02, -0.62, 0.035), (0.0, -0.42, 0.04)],
        [(0, -0.33, 0.125), (0, -0.18, 0.115), (0, 0.06, 0.055)],
    ]
    for side in (-1, 1):
        limbs += _arm(side, stride * side, reaching)
        lift = 0.06 * max(stride * side, 0)
        knee, ankle = (0.11 * side, 0.53 - lift, 0.036), (0.09 * side, 0.91 - lift, 0.017)
        limbs.append([(0.06 * side, 0.16, 0.05), (0.1 * side, 0.47 - lift, 0.027), knee, ankle])
        limbs.append([ankle, (0.12 * side, 0.97 - lift, 0.028)])
    relief = np.max([_bone(x, y, *ends) for limb in limbs for ends in pairwise(limb)], axis=0)
    alpha = ramp(relief, 0, 0.008)
    ribs = np.sin((y + 0.55 * abs(x) - 3 * x * x) * 105) * _spot(abs(x), y, 0.07, -0.2, 0.055, 0.15)
    relief = blur(relief, size / 300) + 0.007 * ribs + 0.004 * clouds(x.shape, 20, 31)
    colors = _lit(relief, size) * SKIN * (0.8 + 0.3 * clouds(x.shape, 10, 32))[..., None]
    colors = cover(colors, BLOOD, 0.6 * ramp(abs(x), 0.45, 0.7) + ramp(y, 0.6, 1.5))
    hem = 0.52 + 0.22 * noise(x.shape, 70, 2, 33)
    rags = ramp(abs(x) - 0.14 * y, 0.095, 0.085) * ramp(y - hem, 0.01, 0) * ramp(y - 0.3 * x, 0.02, 0.04)
    colors = cover(colors, (0.10 + 0.08 * noise(x.shape, 80, 5, 34))[..., None] * SKIN, rags)
    body = picture(colors, np.maximum(alpha, rags))
    head = face(size, 0.9 if reaching else 0.15).rotate(-6 if reaching else 17 + 7 * stride, Image.Resampling.BICUBIC)
    head = head.point([round(255 * (level / 255) ** 0.62) for level in range(256)] * 3 + list(range(256)))
    span = round(size * (0.36 if reaching else 0.29))
    body.alpha_composite(head.resize((span, span)), ((size - span) // 2, round(size * 0.03)))
    return body


def _arm(side: int, swing: float, reaching: bool) -> list[list[Joint]]:
    if reaching:
        elbow, wrist, pointing, finger = (0.46, -0.36, 0.036), (0.36, -0.08, 0.042), 1.75, 0.44
    else:
        elbow, wrist = (0.25, -0.02, 0.028), (0.24 + 0.02 * swing, 0.38 + 0.04 * swing, 0.017)
        pointing, finger = 1.5, 0.27
    bones = [[(0.0, -0.40, 0.03), (0.18, -0.44, 0.042), (elbow[0] - 0.01, elbow[1] - 0.04, 0.02), elbow, wrist]]
    for number in range(-2, 3):
        joints = [wrist]
        for bend, thickness in ((0.0, 0.013), (0.1, 0.009), (-0.3, 0.003)):
            angle = pointing + number * (0.42 if reaching else 0.2) * (1 + bend)
            reach = finger / 3 * (1 - 0.08 * abs(number))
            joints.append((joints[-1][0] + reach * np.cos(angle), joints[-1][1] + reach * np.sin(angle), thickness))
        bones.append(joints)
    return [[(side * x, y, thickness) for x, y, thickness in bone] for bone in bones]


def _bone(x: Field, y: Field, start: Joint, end: Joint) -> Field:
    across, down, growth = np.subtract(end, start)
    share = np.clip(((x - start[0]) * across + (y - start[1]) * down) / (across**2 + down**2), 0, 1)
    away = np.hypot(x - start[0] - share * across, y - start[1] - share * down)
    return np.sqrt(np.clip((start[2] + share * growth) ** 2 - away**2, 0, None))
