"""The QR code by which a class joins."""

import io

import segno


def qr_code(url: str) -> bytes:
    svg = io.BytesIO()
    segno.make_qr(url, error="m").save(svg, kind="svg", scale=8, light="white")  # white, for the dark theme too
    return svg.getvalue()
