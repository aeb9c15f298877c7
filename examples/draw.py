"""Draw the demo's two pictures beside this file: python examples/draw.py"""

from pathlib import Path

from PIL import Image, ImageDraw

SIZE = 1200  # drawn large and shrunk, for smooth edges


def flying_bat() -> Image.Image:
    picture = Image.new("RGB", (SIZE, SIZE), "#27355e")
    pen = ImageDraw.Draw(picture)
    pen.circle((600, 560), 440, "#f7edbd")
    wings = Image.new("L", picture.size)
    mask = ImageDraw.Draw(wings)
    for side in (-1, 1):
        outline = [(0, 540), (140, 520), (290, 370), (450, 440), (570, 640), (380, 700), (210, 740), (0, 800)]
        mask.polygon([(600 + side * x, y) for x, y in outline], 255)
        for x, y, radius in ((490, 720, 115), (305, 765, 105), (125, 810, 110)):
            mask.circle((600 + side * x, y), radius, 0)
        mask.polygon([(600 + side * x, y) for x, y in ((10, 470), (70, 370), (72, 500))], 255)
    mask.ellipse((525, 440, 675, 580), 255)
    mask.ellipse((530, 520, 670, 770), 255)
    picture.paste("#17131c", mask=wings)
    for side in (-1, 1):
        pen.circle((600 + side * 30, 500), 11, "#f7edbd")
    return picture


def baseball_bat() -> Image.Image:
    picture = Image.new("RGB", (SIZE, SIZE), "#5c9e4a")
    pen = ImageDraw.Draw(picture)
    length = 1000
    for step in range(length):
        widening = min(1, max(0, (step - 300) / 450))
        radius = 22 + 40 * widening**2 * (3 - 2 * widening)
        pen.circle((200 + 0.76 * step, 1000 - 0.76 * step), radius, "#3b2a1d" if step < 260 else "#d9a866")
    pen.circle((192, 1008), 40, "#b98648")
    pen.circle((850, 850), 100, "white")
    pen.arc((670, 760, 820, 940), -58, 58, "#c62828", 8)
    pen.arc((880, 760, 1030, 940), 122, 238, "#c62828", 8)
    return picture


if __name__ == "__main__":
    for name, picture in (("bat-animal.png", flying_bat()), ("bat-baseball.png", baseball_bat())):
        picture.resize((400, 400), Image.Resampling.LANCZOS).quantize(64).save(Path(__file__).with_name(name))
