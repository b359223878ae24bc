//! The colour that an author gives a behavior.

/// The colours that have names. Each can be seen on both themes.
pub const NAMED: [(&str, [u8; 3]); 8] = [
    ("red", [0xe8, 0x5d, 0x58]),
    ("orange", [0xee, 0x8a, 0x3c]),
    ("yellow", [0xe0, 0xae, 0x28]),
    ("green", [0x3f, 0xb8, 0x78]),
    ("teal", [0x2f, 0xb5, 0xc2]),
    ("blue", [0x48, 0x96, 0xf0]),
    ("purple", [0x9b, 0x7c, 0xe6]),
    ("grey", [0x88, 0x92, 0xa2]),
];

/// The red, green and blue of a colour's name, or of `#rrggbb`.
pub fn rgb(colour: &str) -> Option<[u8; 3]> {
    let Some(digits) = colour.strip_prefix('#') else {
        return NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(colour)).map(|it| it.1);
    };
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some(rgb)
}
