"""Short texts to train on, model-written so that a few dozen merges find something."""

from tokenbook.locale import N_

PRESETS = {
    N_("English"): (
        "The singer is singing and the ringer is ringing.\nThe thinker is thinking of nothing."
    ),
    N_("German"): (
        "Die Lehrerin lehrt und die Lernenden lernen.\nDie Übungen machen die Prüfungen leichter."
    ),
    N_("Russian"): "Вот книга. Я читаю книгу.\nВот школа. Я люблю школу.",
    N_("Spanish"): (
        "La niña canta una canción y el niño escucha.\n"
        "Los niños cantan y las niñas escuchan canciones."
    ),
    N_("Emoji"): "😀😀 😁😀 😂😂😂 👍 👍🏽 👍🏽 🎉🎉 ❤️ ❤️",
    N_("Code"): (
        "def double(x):\n    return x + x\n"
        "def triple(x):\n    return double(x) + x\n"
        "print(double(triple(2)))"
    ),
}
