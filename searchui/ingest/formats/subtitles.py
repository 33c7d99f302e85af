"""Subtitles or a transcript (SubRip, WebVTT, SubViewer): one document, of what is said."""

import html
import re
from collections.abc import Iterator

from searchui.ingest.formats import outline
from searchui.ingest.records import Row
from searchui.ingest.source import Source

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^ *{_TIME}(?: *--> *|,){_TIME}.*\n?", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_MARKUP = re.compile(r"</?[a-zA-Z\d][^<>\n]*>|\{\\[^{}\n]*\}")
_PAUSE = 3  # seconds, from which a paragraph starts
_PARAGRAPH = 600  # characters, after which the next sentence starts one


def read(source: Source) -> Iterator[Row]:
    content = source.text()
    timings = list(_TIMING.finditer(content))
    paragraphs: list[list[str]] = []
    said = speaker = ""
    ended = size = 0
    for timing, following in zip(timings, [*timings[1:], None], strict=False):
        # After a blank line come comments, styles and the next cue's number.
        cue = content[timing.end() : following.start() if following else None].split("\n\n")[0]
        cue = re.sub(r"\n\d+\n\Z", "", cue) if following else cue
        times = [int(part or 0) for part in timing.groups()]
        start, end = (3600 * h + 60 * m + s for h, m, s in (times[:3], times[3:]))
        voice = found[1] if (found := _VOICE.search(cue)) else speaker
        is_long = size > _PARAGRAPH and said.endswith((".", "?", "!", "。"))
        if not paragraphs or voice != speaker or start - ended >= _PAUSE or is_long:
            paragraphs.append([f"{voice}:"] if voice != speaker else [])
            size = 0
        ended, speaker = end, voice
        for line in html.unescape(_MARKUP.sub("", cue)).split("\n"):
            # Rolling captions show each line again.
            if (line := line.strip(" \t\x1a").removeprefix("- ")) and line != said:
                paragraphs[-1].append(said := line)
                size += len(line)
    yield source.document("", outline.unmarked(outline.paragraphs(map(" ".join, paragraphs))))
