"""Dumps that are small enough to work out by hand."""

import struct

OBJECT, BYTE, INT = 2, 8, 10
FORMATS = {OBJECT: "Q", BYTE: "b", INT: "i"}


class Dump:
    """Of a JVM with compressed references. A method that adds an object gives its id."""

    def __init__(self):
        self.names, self.classes, self.heap = {}, {}, []
        self.declare("java/lang/Object", base=None)
        self.declare("jdk/internal/misc/Unsafe", statics=[
            ("ARRAY_OBJECT_INDEX_SCALE", INT, 4), ("ARRAY_INT_BASE_OFFSET", INT, 16)])
        self.declare("[Ljava/lang/Object;")

    def name(self, text):
        return self.names.setdefault(text, 1 + len(self.names))

    def add(self, tag, rest):
        own = 8 * (1 + len(self.heap))
        self.heap.append(struct.pack(">BQI", tag, own, 0) + rest)
        return own

    def declare(self, name, *fields, base="java/lang/Object", statics=()):
        above, inherited = self.classes.get(base, (0, ()))
        self.classes[name] = self.add(0x20, b"".join([
            struct.pack(">Q44xHH", above, 0, len(statics)),
            *(struct.pack(">QB" + FORMATS[kind], self.name(field), kind, value)
              for field, kind, value in statics),
            struct.pack(">H", len(fields)),
            *(struct.pack(">QB", self.name(field), kind) for field, kind in fields),
        ])), (*fields, *inherited)

    def new(self, name, *values):
        own, fields = self.classes[name]
        data = struct.pack(">" + "".join(FORMATS[kind] for _, kind in fields), *values)
        return self.add(0x21, struct.pack(">QI", own, len(data)) + data)

    def array(self, *ids):
        own = self.classes["[Ljava/lang/Object;"][0]
        return self.add(0x22, struct.pack(f">IQ{len(ids)}Q", len(ids), own, *ids))

    def text(self, data):
        return self.add(0x23, struct.pack(">IB", len(data), BYTE) + data)

    def root(self, own):
        self.heap.append(struct.pack(">BQ", 0xFF, own))

    def file(self):
        loads = [record(2, struct.pack(">IQIQ", 0, own, 0, self.name(name)))
                 for name, (own, _) in self.classes.items()]
        strings = [record(1, struct.pack(">Q", own) + text.encode())
                   for text, own in self.names.items()]
        return b"".join([b"JAVA PROFILE 1.0.2\0", struct.pack(">IQ", 8, 0), *strings, *loads,
                         record(0x1C, b"".join(self.heap)), record(0x2C, b"")])


def record(tag, body, more=0):
    return struct.pack(">BII", tag, 0, len(body) + more) + body


def small():
    """Four nodes with a position each. One is held softly, and one weakly."""
    dump = Dump()
    dump.declare("java/lang/String", ("value", OBJECT))
    dump.declare("java/util/ArrayList", ("size", INT), ("elementData", OBJECT))
    dump.declare("java/lang/ref/Reference", ("referent", OBJECT))
    for kind in ("Soft", "Weak"):
        dump.declare(f"java/lang/ref/{kind}Reference", base="java/lang/ref/Reference")
    dump.declare("my/Position", ("line", INT), ("column", INT))
    dump.declare("my/Tree", ("kind", BYTE), ("at", OBJECT))
    dump.declare("my/Tree$Name", ("text", OBJECT), ("next", OBJECT), base="my/Tree")
    nodes = [dump.new("my/Tree$Name", dump.new("java/lang/String", dump.text(b"a")), 0, 1,
                      dump.new("my/Position", line, 1)) for line in range(4)]
    dump.root(dump.new("java/util/ArrayList", 2, dump.array(*nodes[:2], 0, 0)))
    dump.root(dump.new("java/lang/ref/SoftReference", nodes[2]))
    dump.root(dump.new("java/lang/ref/WeakReference", nodes[3]))
    return dump.file()
