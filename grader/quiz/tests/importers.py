"""Reads moodle.xml and qti.zip with other people's parsers, and holds them against the pages."""
import html
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from moodle_xml_parser.parser import parse_file
from pyslet.qtiv1 import common, item as qti_item, xml as qti
from pyslet.rfc2396 import URI


def words(markup):
    return "".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def moodle_items(folder):
    """Each question's name, text, options, right options, and the options that have feedback."""
    for question in parse_file(f"{folder}/moodle.xml")["multichoice"]:
        options = question.options
        yield (question.name, question.text_pre_parse, [option.answer for option in options],
               [i for i, option in enumerate(options) if option.score_fraction == 100],
               {i for i, option in enumerate(options) if option.feedback})


def qti_items(folder):
    zipfile.ZipFile(f"{folder}/qti.zip").extractall(f"{folder}/qti")
    manifest = ElementTree.parse(f"{folder}/qti/imsmanifest.xml")
    path = Path(folder, "qti", manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))
    document = qti.QTIDocument(base_uri=str(URI.from_path(str(path.resolve()))))
    document.read()

    def find(element, kind):
        return list(element.find_children_depth_first(kind))

    groups = document.root.Assessment.SectionMixin[0].SectionItemMixin
    for item in (item for group in groups for item in group.SectionItemMixin):
        stem, *options = [text.get_value() for text in find(item.Presentation, common.MatText)]
        labels = [label.ident for label in find(item, qti_item.ResponseLabel)]
        feedback = {one.ident for one in find(item, qti_item.ItemFeedback)}
        right, explained = [], set()
        for condition in find(item, qti_item.RespCondition):
            chosen = labels.index(find(condition, common.VarEqual)[0].get_value())
            right += [chosen for score in find(condition, common.SetVar) if float(score.get_value()) > 0]
            explained |= {chosen for link in find(condition, common.DisplayFeedback) if link.linkRefID in feedback}
        yield item.title, stem, options, right, explained


def problems(folder, items):
    printed = {f"{item.name}, version {item.version}": item for item in items}
    for file, read, seen in ("moodle.xml", moodle_items, html.unescape), ("qti.zip", qti_items, str):
        imported = list(read(folder))
        if sorted(name for name, *_ in imported) != sorted(printed):
            yield f"{file}, as it is read, has other questions than the pages"
            continue
        for name, stem, options, right, explained in imported:
            item = printed[name]
            if list(map(words, [stem, *options])) != [words(seen(text)) for text in [item.stem, *item.options]]:
                yield f"{file}, as it is read, words {name} differently"
            if right != [item.right] or len(explained | {item.right}) != len(options):
                yield f"{file}, as it is read, has another answer to {name}, or lacks feedback"
