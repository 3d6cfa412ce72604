# Words the faults that check.mk found on the command line, and names the nearest right word.
# Its input is the makefiles. It prints "fine" if a goal is a target of theirs that settings.mk does
# not list, such as an instructor's own, since nothing is known about that target's settings.

function has(list, word) {
    return index(" " list " ", " " word " ") > 0
}

function least(a, b) {
    return a < b ? a : b
}

# How many letters must be added, dropped, changed or swapped to turn a into b.
function distance(a, b,    d, i, j) {
    for (i = 0; i <= length(a); i++)
        for (j = 0; j <= length(b); j++) {
            if (i == 0 || j == 0) {
                d[i, j] = i + j
                continue
            }
            d[i, j] = least(least(d[i - 1, j], d[i, j - 1]) + 1,
                            d[i - 1, j - 1] + (substr(a, i, 1) != substr(b, j, 1)))
            if (i > 1 && j > 1 && substr(a, i - 1, 2) == substr(b, j, 1) substr(b, j - 1, 1))
                d[i, j] = least(d[i, j], d[i - 2, j - 2] + 1)
        }
    return d[length(a), length(b)]
}

# The word of the list that is most like the typed one, or "" if none is like it.
function nearest(typed, list,    words, n, i, word, gap, best, found) {
    typed = toupper(typed)
    best = least(length(typed) / 2, 3)
    n = split(list, words, " ")
    for (i = 1; i <= n; i++) {
        word = toupper(words[i])
        gap = distance(typed, word)
        if (length(typed) > 2 && length(word) > 2 && (index(word, typed) || index(typed, word)))
            gap = least(gap, 0.4 + gap / 1000)
        if (gap < best) {
            best = gap
            found = words[i]
        }
    }
    return found
}

function commas(list) {
    gsub(/^ +| +$/, "", list)
    gsub(/ +/, ", ", list)
    return list
}

function explain_goal(word,    near) {
    near = nearest(word, targets)
    if (has(taken, toupper(word)))
        return "A setting is joined to its value, with no spaces: " toupper(word) "=..."
    if (has(taken, "LESSON") && word ~ /^[0-9][-0-9a-z,]*$/)
        return "There is no command \"" word "\". Did you mean " command " LESSON=" word "?"
    if (near)
        return "There is no command \"" word "\". Did you mean make " near "?"
    return "There is no command \"" word "\"; make help lists them." \
        (taken == "" ? "" : " A value needs its setting's name, and quotes if it has spaces.")
}

function explain_setting(name,    near, others, i) {
    for (i = 1; i <= target_count; i++)
        if (has(table["takes." target[i]], name))
            others = others " " target[i]
    near = nearest(name, others == "" ? taken " " table["settings.build"] : taken)
    return command " has no setting " name "." (near ? " Did you mean " near "?" : "") \
        (others == "" ? "" : " " name " is for make " commas(others) ".")
}

function explain(kind, name) {
    if (kind == "goal")
        return explain_goal(name)
    if (kind == "unknown")
        return explain_setting(name)
    if (kind == "empty")
        return name "= has no value. Give one straight after the =, or leave " name " out."
    if (kind == "alone")
        return name " has no effect without " table["requires." name] "."
    if (kind == "both")
        return "Give " name " or " table["excludes." name] ", not both."
    if (kind == "switch")
        return name " is on or off: give " name "=1 or " name "=0."
    return "VARIANT is one of " commas(ENVIRON["VARIANTS"]) "."
}

function say(line) {
    gsub(/[\001-\037\177]/, "?", line)
    print line | "cat >&2"
}

/^[A-Za-z][^:=#]*:([^=]|$)/ {
    n = split(substr($0, 1, index($0, ":") - 1), names, " ")
    for (i = 1; i <= n; i++)
        if (!(names[i] in defined))
            defined[target[++target_count] = names[i]] = 1
}

END {
    n = split(ENVIRON["TABLE"], rows, ";")
    for (i = 1; i <= n; i++)
        if (split(rows[i], names, " ")) {
            sub(/^ *[^ ]+ */, "", rows[i])
            table[names[1]] = rows[i]
        }
    for (name in table)
        listed[name] = 1
    for (i = 1; i <= target_count; i++)
        if (("takes." target[i]) in listed)
            targets = targets " " target[i]

    n = split(ENVIRON["GOALS"], goals, " ")
    for (i = 1; i <= n; i++) {
        if (!(("takes." goals[i]) in listed)) {
            unlisted = unlisted || goals[i] in defined
            continue
        }
        command = command " " goals[i]
        for (j = split(table["takes." goals[i]], names, " "); j > 0; j--)
            if (!has(taken, names[j]))
                taken = names[j] " " taken
    }
    command = "make" command

    n = split(ENVIRON["FAULTS"], faults, " ")
    for (i = 1; i <= n; i++) {
        kind = substr(faults[i], 1, index(faults[i], ":") - 1)
        name = substr(faults[i], length(kind) + 2)
        if (kind == "goal" ? name in defined : kind == "unknown" && unlisted)
            continue
        say(explain(kind, name))
        refused = 1
        lost = lost || kind == "goal" || kind == "unknown"
    }
    if (lost && command != "make")
        say(command " takes " (taken == "" ? "no settings of its own" : commas(taken)) ".")
    if (!refused)
        print "fine"
}
