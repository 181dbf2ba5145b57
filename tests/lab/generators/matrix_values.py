"""The values behind the type matrix: ordinary, negative, too wide for narrower types, fractional."""

from lab.cells import Cell

PRIMITIVES: dict[str, list[Cell]] = {
    "boolean": ["true", "false"],
    "tinyint": ["7", "-5", "0", "127"],
    "smallint": ["7", "-5", "0", "300", "-32768"],
    "int": ["7", "-5", "0", "300", "70000", "2000000001"],
    "bigint": ["7", "-5", "0", "70000", "5000000001", "-9007199254740993"],
    "float": ["7.0", "-5.5", "0.0", "0.1", "300.75", "3.0E10"],
    "double": ["7.0", "-5.5", "0.0", "0.1", "70000.126", "5.0000000015E9", "1.0E40"],
    "decimal(9,2)": ["7.00", "-5.50", "0.00", "19.95", "1234567.89"],
    "decimal(18,4)": ["7.0000", "-5.5000", "0.0000", "19.9567", "12345678901.2345"],
    "decimal(30,6)": ["7.000000", "-5.500000", "0.000000", "19.956789", "123456789012345678901.234567"],
    "string": ["7", "-5.5", "5000000001", "true", "2024-05-20", "2024-05-20 10:30:15", "plain text, long", "订单", ""],
    "varchar(8)": ["7", "-5.5", "70000", "true", "ab ", "eight ch"],
    "char(8)": ["7", "-5.5", "70000", "true", "ab", "eight ch"],
    "binary": ["7", "-5.5", "2024-05-20", "bytes, many of them"],
    "date": ["2024-05-20", "1970-01-08", "1969-12-27"],
    "timestamp": ["2024-05-20 10:30:15", "2024-05-21 00:00:00", "1970-01-01 00:00:07.125", "1969-12-31 23:59:55"],
}

NUMBERS = [name for name in PRIMITIVES if name.endswith("int") or name.startswith(("float", "double", "decimal"))]

# One bad value can fail a whole query, and hide how the others convert. These have none.
# By label: the file's type, its values, and the types to declare over it.
GENTLE: dict[str, tuple[str, list[Cell], list[str]]] = {
    "small_int": ("int", ["7", "-5", "100"], NUMBERS),
    "small_bigint": ("bigint", ["7", "-5", "100"], NUMBERS),
    "small_double": ("double", ["7.0", "-5.5", "19.956"], [*NUMBERS, "varchar(8)"]),
    "small_decimal": ("decimal(18,4)", ["7.0000", "-5.5000", "19.9567"], [*NUMBERS, "varchar(8)"]),
    "whole_strings": ("string", ["7", "-5", "100"], [*NUMBERS, "boolean", "varchar(8)", "char(8)"]),
    "fraction_strings": ("string", ["7.0", "-5.5", "19.956"], NUMBERS),
    "date_strings": ("string", ["2024-05-20", "1969-12-27"], ["date", "timestamp"]),
    "time_strings": ("string", ["2024-05-20 10:30:15", "1970-01-01 00:00:07.125"], ["date", "timestamp"]),
}

# A change of size alone is the commonest retype of all.
RESIZED = {
    "decimal(9,2)": ["decimal(12,2)", "decimal(20,2)", "decimal(5,2)", "decimal(9,4)", "decimal(9,0)"],
    "decimal(18,4)": ["decimal(20,4)", "decimal(12,4)"],
    "decimal(30,6)": ["decimal(38,6)", "decimal(38,10)", "decimal(18,6)"],
    "varchar(8)": ["varchar(3)", "varchar(20)"],
    "char(8)": ["char(3)", "char(20)"],
}

NESTED: dict[str, list[Cell]] = {
    "array<int>": [["7", "-5"], ["70000", None]],
    "map<string,int>": [{"a": "7", "b": "-5"}, {"c": None}],
    "struct<a:int,b:string>": [{"a": "7", "b": "12"}, {"a": None, "b": "word"}],
}

NESTED_RETYPED = {
    "array<int>": ["array<bigint>", "array<string>"],
    "map<string,int>": ["map<string,bigint>", "map<string,string>"],
    "struct<a:int,b:string>": ["struct<a:bigint,b:string>", "struct<a:string,b:int>"],
}

# Fields of text files, by theme.
SPELLINGS = {
    "numbers": [
        *("7", "-5", "+7", "007", "0", "-0", "1", " 7", "7 ", "7.", "7.0", "7.9", "-7.9", ".5", "19.955", "0.004"),
        *("127", "128", "-129", "32768", "2147483647", "2147483648", "9223372036854775807", "9223372036854775808"),
        *("9999999.99", "9999999.995", "123456789012345678901.2345675", "1e3", "1E-2", "1e40", "1e400", "1,000"),
        *("1_000", "0x1F", "7L", "7d", "7f", "7.5.1", "7.x", "12abc", "-", ".", "NaN", "Infinity", "-Infinity", "inf"),
    ],
    "times": [
        *("2024-05-20", "2024-5-2", "2024-02-29", "2023-02-29", "2024-13-01", "2024-05-32", "0000-00-00", "20240520"),
        *("2024/05/20", "05/20/2024", "24-05-20", " 2024-05-20", "2024-05-20 ", "2024-05-20x", "2024-05", "1900-01-01"),
        *("9999-12-31", "2024-05-20 10:30:15", "2024-05-20 10:30", "2024-5-2 1:2:3", "2024-05-20T10:30:15"),
        *("2024-05-20T10:30:15Z", "2024-05-20 10:30:15+02:00", "2024-05-20 10:30:15.5", "2024-05-20 10:30:15.123456"),
        *("2024-05-20 10:30:15.123456789", "2024-05-20 10:30:15.9999", "2024-05-20 10:30:15.1234567891"),
        *("2024-05-20 25:00:00", "1969-12-31 23:59:55", "10:30:15", "1716201015"),
    ],
    "words": [
        *("true", "TRUE", "False", "t", "f", "yes", " true", "", " ", "\\N", "\\n", "NULL", "null", "ab", "ab  "),
        *(
            "  ab",
            "eight ch",
            "longer than eight",
            "订单编号一二三四五六",
            '"quoted"',
            "YWJj",
            "YWI=",
            "abcd",
            "ORD-1001",
        ),
        *("7\x02-5", "7\x02word\x02more", "a\x037\x02b\x03x", "a\x031\x02a\x032", "7\x02\\N", "\x02", "7\x01extra"),
    ],
}
