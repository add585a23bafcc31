// The twins of Python's `_`, `ngettext` and `number`. What `learn` takes is made by locale/scripts.py.
const tokenbook = (window.tokenbook ??= {});
const words = (tokenbook.words ??= { language: "en", symbols: {}, forms: {}, messages: {} });

tokenbook.learn = (more) => {
  const kept = more.language === words.language ? words.messages : {};
  Object.assign(words, more, { messages: { ...kept, ...more.messages } });
};

tokenbook.number = (value, options) => (
  value.toLocaleString("en", options).replace(/[,.%]/g, (symbol) => words.symbols[symbol] ?? symbol)
);

// As in Python, {n:,} is a number with the language's separators, and {id} is put in as it is.
const fill = (text, values) => text.replace(/\{(\w+)(:,)?\}/g, (field, name, grouped) => (
  name in values ? (grouped ? tokenbook.number(values[name]) : values[name]) : field
));

tokenbook._ = (message, values = {}) => fill(words.messages[message]?.[0] ?? message, values);

tokenbook.ngettext = (singular, plural, n, values = {}) => {
  const form = words.forms[new Intl.PluralRules(words.language.replace("_", "-")).select(n)];
  return fill(words.messages[singular]?.[form] ?? (n === 1 ? singular : plural), { n, ...values });
};
