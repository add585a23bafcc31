// What the player says at each moment.
const player = (tokenbook.player ??= {});
const { _, ngettext } = tokenbook;

function tie(recording, { bars, value, pair }) {
  const tied = bars.filter((bar) => bar[2] === value).length;
  return [
    tied === recording.barLimit
      ? ngettext("<b>A tie:</b> {n} pair or more is in the lead.", "<b>A tie:</b> {n} or more pairs share the lead.", tied)
      : ngettext("<b>A tie:</b> {n} pair is in the lead.", "<b>A tie:</b> {n} pairs share the lead.", tied),
    // Translators: "Each" is each of the tied pairs.
    value === 2 ? _("Each occurs twice.") : ngettext("Each occurs once.", "Each occurs {n:,} times.", value),
    recording.tieRule.replace("{pair}", () => recording.pair(pair)),
  ];
}

function mostFrequent(pair, n) {
  return n === 2 ? _("{pair} is the most frequent pair. It occurs twice.", { pair }) : ngettext(
    "{pair} is the most frequent pair. It occurs once.", "{pair} is the most frequent pair. It occurs {n:,} times.", n, { pair },
  );
}

function taken(pair, n) {
  return n === 2 ? _("Your trainer takes {pair}, which occurs twice.", { pair }) : ngettext(
    "Your trainer takes {pair}, which occurs once.", "Your trainer takes {pair}, which occurs {n:,} times.", n, { pair },
  );
}

function passedOver(pair, n) {
  return n === 2 ? _("But {pair} occurs twice.", { pair })
    : ngettext("But {pair} occurs once.", "But {pair} occurs {n:,} times.", n, { pair });
}

function occurs(pair, n) {
  return n === 2 ? _("{pair} occurs twice.", { pair }) : ngettext("{pair} occurs once.", "{pair} occurs {n:,} times.", n, { pair });
}

// A learner's trainer may take a pair that is not the most frequent.
function pick(recording, step) {
  if (step.tie) return tie(recording, step).join(" ");
  const [top] = step.bars;
  const pair = recording.pair(step.pair);
  if (!top[2]) return taken(pair, step.value);
  if (top[2] === step.value) return mostFrequent(pair, step.value);
  return `${taken(pair, step.value)} ${passedOver(recording.pair(top), top[2])}`;
}

function merge(recording, step) {
  const chips = { pair: recording.pair(step.pair), token: recording.chip(step.token) };
  return step.unseen
    ? _("Wherever it occurs, {pair} becomes {token} (further on than this excerpt goes).", chips)
    : _("Wherever it occurs, {pair} becomes {token}", chips);
}

function add(recording, step, index) {
  const [token, { id }] = [recording.chip(step.token), recording.pieces[step.token]];
  const saved = (recording.steps[index - 1] ?? recording).length - step.length;
  return [
    id === null ? _("{token} joins the vocabulary.", { token }) : _("{token} joins the vocabulary with id {id}.", { token, id }),
    ngettext("The text is {n:,} token shorter.", "The text is {n:,} tokens shorter.", saved),
  ].join(" ");
}

const TRAINING = {
  count: (recording, step, index) => (index ? _("Count the pairs again, because the last merge changed them.") : recording.opening),
  pick,
  merge,
  add,
};

const ENCODING = {
  count: (recording, step, index) => (index ? _("Look up the pairs again: the new token has new neighbours.") : recording.opening),
  pick: (recording, step) => _(
    "{pair} has the lowest rank, {rank}: of the pairs here, training learned it first.",
    { pair: recording.pair(step.pair), rank: step.value },
  ),
  merge,
};

player.caption = (recording, { index, step, phase, isLast }) => (
  isLast ? recording.ending : (recording.kind === "encode" ? ENCODING : TRAINING)[phase](recording, step, index)
);

player.question = (recording) => (recording.kind === "encode"
  ? _("<b>Your turn.</b> Find the pairs in the merge list, and choose the one that the encoder merges next.")
  : _("<b>Your turn.</b> Which pair occurs most often? Point at one to underline it in the text, then choose."));

player.verdict = (recording, step, guess) => {
  const [pair, value] = [recording.pair(guess), guess[2]];
  if (value === step.value) {
    const isWinner = String(guess.slice(0, 2)) === String(step.pair);
    // Translators: The reader has guessed a pair correctly.
    const praise = isWinner ? _("Right.") : _("Right, it ties for the lead.");
    return `<b class="bp-right">✓ ${praise}</b> `;
  }
  const fact = recording.kind === "encode" ? _("{pair} has rank {rank}.", { pair, rank: value }) : occurs(pair, value);
  return `<b class="bp-wrong">✗ ${_("Not this time:")}</b> ${fact} `;
};
