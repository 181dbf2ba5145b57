"""Footers as Hive, parquet-avro and protobuf's writer leave them, around pages that pyarrow wrote."""

import io

I32, TEXT, LIST, STRUCT = 5, 8, 9, 12
REPETITION, NAME, CHILDREN, ANNOTATION, LOGICAL = 3, 4, 5, 6, 10
REQUIRED, REPEATED = 0, 2
OF_MAP, OF_ENTRY, OF_LIST = 1, 2, 3


def take_varint(stream):
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte - 128 | take_varint(stream) << 7


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def take(stream, kind):
    """Thrift's compact protocol. A struct is {id: (kind, value)}, a list (kind, items), and a number stays zigzag."""
    if kind == STRUCT:
        fields, number = {}, 0
        while head := stream.read(1)[0]:
            number = number + (head >> 4) if head >> 4 else take_varint(stream) >> 1
            fields[number] = (head & 15, take(stream, head & 15))
        return fields
    if kind == LIST:
        head = stream.read(1)[0]
        return head & 15, [take(stream, head & 15) for _ in range(head >> 4 if head < 240 else take_varint(stream))]
    if kind == TEXT:
        return stream.read(take_varint(stream))
    return stream.read(kind == 3) if kind <= 3 else take_varint(stream)


def put(kind, value):
    if kind == STRUCT:
        return b"".join(bytes([each[0]]) + varint(2 * key) + put(*each) for key, each in sorted(value.items())) + b"\0"
    if kind == LIST:
        return bytes([240 | value[0]]) + varint(len(value[1])) + b"".join(put(value[0], item) for item in value[1])
    if kind == TEXT:
        return varint(len(value)) + value
    return value if kind <= 3 else varint(value)


def number_in(element, key):
    return element.get(key, (I32, 0))[1] >> 1


def relaid(elements, layout):
    """Takes one node from `elements`, and gives it as (element, children)."""
    element = next(elements)
    children = [relaid(elements, layout) for _ in range(number_in(element, CHILDREN))]
    if layout == "bags" and children and number_in(element, ANNOTATION) == OF_MAP:
        children[0][0].update({NAME: (TEXT, b"map"), ANNOTATION: (I32, 2 * OF_ENTRY)})
    if not children or number_in(element, ANNOTATION) != OF_LIST:
        return element, children
    ((middle, [(item, parts)]),) = children
    if layout == "bags":
        middle[NAME], item[NAME] = (TEXT, b"bag"), (TEXT, b"array_element")
    elif number_in(item, REPETITION) == REQUIRED:
        item |= {REPETITION: (I32, 2 * REPEATED), NAME: (TEXT, b"array")}
        if layout == "one-level" and number_in(element, REPETITION) == REQUIRED and element[NAME][1] != b"element":
            return item | {NAME: element[NAME]}, parts
        return element, [(item, parts)]
    return element, children


def flattened(node, above):
    element, children = node
    path = [*above, element[NAME][1]]
    yield element, path[1:]
    for child in children:
        yield from flattened(child, path)


def with_lists_as(layout, parquet):
    """`layout` is "bags", "two-level" or "one-level". The last two take only lists whose elements are required."""
    start = len(parquet) - 8 - int.from_bytes(parquet[-8:-4], "little")
    footer = take(io.BytesIO(parquet[start:]), STRUCT)
    nodes = list(flattened(relaid(iter(footer[2][1][1]), layout), []))
    footer[2] = (LIST, (STRUCT, [element for element, _ in nodes]))
    paths = [path for element, path in nodes if not number_in(element, CHILDREN)]
    for group in footer[4][1][1]:
        for chunk, path in zip(group[1][1][1], paths, strict=True):
            chunk[3][1][3] = (LIST, (TEXT, path))
    written = put(STRUCT, footer)
    return parquet[:start] + written + len(written).to_bytes(4, "little") + b"PAR1"


def with_calendar(calendar, orc):
    """Marks a compressed ORC file as "julian" or "gregorian", in a stored block at the end of its footer."""
    block = b"\5\0\0\x58" + (b"\1" if calendar == "julian" else b"\2")
    postscript = io.BytesIO(orc[-1 - orc[-1] : -1])
    new = postscript.read(1) + varint(take_varint(postscript) + len(block)) + postscript.read()
    return orc[: -1 - orc[-1]] + block + new + bytes([len(new)])
