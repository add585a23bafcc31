// The twins of Python's `_`, `ngettext` and `number`. What `learn` takes is made by locale/scripts.py.
// Views use this too. It lies here because JupyterLab serves no other folder of ours.
const tokenbook = (window.tokenbook ??= {});
const ENGLISH = { language: "en", symbols: {}, forms: {}, messages: {} };
const current = (tokenbook.words ??= { ...ENGLISH });
const learnt = (tokenbook.learnt ??= {});

// Adds to what is known of a language, and goes over to it.
tokenbook.learn = (more) => {
  const known = learnt[more.language] ?? ENGLISH;
  learnt[more.language] = { ...known, ...more, messages: { ...known.messages, ...more.messages } };
  Object.assign(current, learnt[more.language]);
};

tokenbook.speaking = (words = ENGLISH) => {
  const number = (value, options) => (
    value.toLocaleString("en", options).replace(/[,.%]/g, (symbol) => words.symbols[symbol] ?? symbol)
  );
  // As in Python, {n:,} is a number with the language's separators, and {id} is put in as it is.
  const fill = (text, values) => text.replace(/\{(\w+)(:,)?\}/g, (field, name, grouped) => (
    name in values ? (grouped ? number(values[name]) : values[name]) : field
  ));
  return {
    number,
    _: (message, values = {}) => fill(words.messages[message]?.[0] ?? message, values),
    ngettext: (singular, plural, n, values = {}) => {
      const form = words.forms[new Intl.PluralRules(words.language.replace("_", "-")).select(n)];
      return fill(words.messages[singular]?.[form] ?? (n === 1 ? singular : plural), { n, ...values });
    },
  };
};
Object.assign(tokenbook, tokenbook.speaking(current));
