//! The C expression in a PO file's `Plural-Forms`, which chooses a form for a number.

/// The longest rule that is accepted, in bytes. Real ones have up to about 150. The limit also
/// bounds the recursion.
const LONGEST_RULE: usize = 400;
/// From this number on, the plural form depends only on the last two digits.
const TABLE_END: u64 = 200;

type Apply = fn(u64, u64) -> Option<u64>;

/// The binary operators, from the loosest binding to the tightest.
const OPERATORS: [&[(&str, Apply)]; 6] = [
    &[("||", |a, b| Some((a != 0 || b != 0).into()))],
    &[("&&", |a, b| Some((a != 0 && b != 0).into()))],
    &[
        ("==", |a, b| Some((a == b).into())),
        ("!=", |a, b| Some((a != b).into())),
    ],
    &[
        ("<=", |a, b| Some((a <= b).into())),
        (">=", |a, b| Some((a >= b).into())),
        ("<", |a, b| Some((a < b).into())),
        (">", |a, b| Some((a > b).into())),
    ],
    &[
        ("+", |a, b| Some(a.wrapping_add(b))),
        ("-", |a, b| Some(a.wrapping_sub(b))),
    ],
    &[
        ("*", |a, b| Some(a.wrapping_mul(b))),
        ("/", u64::checked_div),
        ("%", u64::checked_rem),
    ],
];

/// The form of each number below [`TABLE_END`].
#[derive(Debug, Default)]
pub(super) struct PluralRule(Vec<usize>);

impl PluralRule {
    /// `None` unless `expression` chooses one of `forms` for every number.
    pub(super) fn new(expression: &str, forms: usize) -> Option<Self> {
        if expression.len() > LONGEST_RULE {
            return None;
        }
        let form = |n| {
            let mut reader = Reader {
                rest: expression,
                n,
            };
            let form = usize::try_from(reader.choice()?).ok()?;
            (reader.rest.trim().is_empty() && form < forms).then_some(form)
        };
        (0..TABLE_END).map(form).collect::<Option<_>>().map(Self)
    }

    pub(super) fn form(&self, count: u64) -> usize {
        let like = count.min(100 + count % 100);
        self.0.get(like as usize).copied().unwrap_or(0)
    }
}

/// Evaluates an expression while it reads it.
struct Reader<'a> {
    rest: &'a str,
    n: u64,
}

impl Reader<'_> {
    fn take(&mut self, token: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn choice(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Some(condition);
        }
        let yes = self.choice().filter(|_| self.take(":"))?;
        let no = self.choice()?;
        Some(if condition != 0 { yes } else { no })
    }

    fn binary(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.operand();
        };
        let mut value = self.binary(level + 1)?;
        while let Some((_, apply)) = operators.iter().find(|(token, _)| self.take(token)) {
            value = apply(value, self.binary(level + 1)?)?;
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.take("n") {
            return Some(self.n);
        }
        if self.take("!") {
            return Some((self.operand()? == 0).into());
        }
        if self.take("(") {
            return self.choice().filter(|_| self.take(")"));
        }
        let start = self.rest.trim_start();
        self.rest = start.trim_start_matches(|digit: char| digit.is_ascii_digit());
        start[..start.len() - self.rest.len()].parse().ok()
    }
}
