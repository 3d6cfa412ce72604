# Holds the C files given, and the rules that `make -p` prints on standard input, against the layers.
#     make -p | awk -f layers.awk FILE... -

BEGIN {
    # Bottom up. A part may include itself and the parts of earlier rows. The core stands below
    # decoding and live since it must build without them; nothing in lib/ may include grader/.
    row("lib/support")
    row("lib/models/counting")
    row("lib/models")
    row("grader/include")
    row("grader/core/base")
    row("grader/core/course grader/core/markdown")
    row("grader/core/cases")
    row("grader/core/edit")
    row("grader/core/run")
    row("grader/core/oracle")
    row("grader/core/verdict")
    row("grader/core/interpret")
    row("grader/core/diagnose")
    row("grader/core/pack")
    row("lib/decoding lib/models/live lib/fetch")
    row("lib/wasm lib/peers lib/tests grader/tests")
    # The programs.
    row("lib/cli lib/fetch/tests lib/bench grader/worker grader/diagnoser grader/student grader/student/submit " \
        "grader/student/update grader/student/lab grader/author grader/handout " \
        "grader/handout/autograder grader/class grader/site grader/bench grader/setup " \
        "lib/examples grader/export grader/quiz grader/portability")
    for (i = 1; i < ARGC; i++)
        exists[ARGV[i]] = 1
}

function row(parts,    names, i) {
    rows++
    for (i = split(parts, names, " "); i > 0; i--)
        level[names[i]] = rows
}

function complain(text) {
    print text
    failed = 1
}

# The innermost part that holds a path, or "". A public header goes with the code behind it.
function part_of(path) {
    if (path ~ /^lib\/include\/nextok\/(data|grammar|model|random|rank|status|tree)\.h$/)
        return "lib/support"
    if (path ~ /^lib\/include\/nextok\/(local|published|tokenizer|transformer)\.h$/)
        return "lib/models"
    if (path ~ /^lib\/include\//)
        return path ~ /\/(columns|counting)\.h$/ ? "lib/models/counting" : "lib/decoding"
    while (sub(/\/[^\/]*$/, "", path))
        if (path in level)
            return path
    return ""
}

# The file that an #include in the current file names, or "" if it is none of those given.
function resolve(name,    folder, folders, i, path) {
    folder = FILENAME
    sub(/\/[^\/]*$/, "", folder)
    split(folder " grader grader/include lib lib/include", folders, " ")
    for (i = 1; i in folders; i++) {
        path = folders[i] "/" name
        while (sub(/[^\/.]+\/\.\.\//, "", path))
            continue
        if (path in exists)
            return path
    }
    return ""
}

function may_include(file, header,    from, to) {
    from = part_of(file)
    to = part_of(header)
    if (file ~ /^lib\// && header ~ /^grader\//)
        return 0
    if (header ~ /\/tests\// && file !~ /\/(tests|bench)\//)
        return 0
    return from == to || level[to] < level[from]
}

/^[ \t]*#[ \t]*include[ \t]*["<]/ && FILENAME ~ /\.[ch]$/ {
    split($0, pieces, /["<>]/)
    header = resolve(pieces[2])
    if (header == "")
        next
    if (part_of(FILENAME) == "" || part_of(header) == "")
        complain(FILENAME ":" FNR ": this file or " header " is in no row of grader/lint/layers.awk")
    else if (!may_include(FILENAME, header))
        complain(FILENAME ":" FNR ": " part_of(FILENAME) " may not include " header)
}

$1 ~ /^build\/(bin|bench|tests)\/.*:$/ && FILENAME !~ /\.[ch]$/ {
    links++
    owner = ""
    for (i = 2; i <= NF; i++) {
        source = $i
        sub(/^build\/(obj|worker)\//, "", source)
        part = part_of(source)
        if (source !~ /\.[co]$/ || part == "" || level[part] < rows || part == owner)
            continue
        if (owner != "")
            complain($1 " links the objects of both " owner " and " part)
        owner = part
    }
}

END {
    if (!links)
        complain("make printed no rule for a program")
    exit failed
}
