# Lists the targets of the given makefiles that have a ## comment, under whoever uses them.
/^[a-z-]+:.*## / {
    name = substr($1, 1, index($1, ":") - 1)
    if (name ~ /^(test-|bench|lint|fuzz|peers|dist|recordings|coverage-|llama-cpp)/)
        group = 4
    else if (name == "model")
        group = 1
    else if (FILENAME ~ /^lib\//)
        group = 3
    else
        group = FILENAME ~ /^grader\/(author|class|export|handout|quiz|site)\// ? 2 : 1
    line = sprintf("  make %-17s %s\n", name, substr($0, index($0, "## ") + 3))
    if (FILENAME ~ /student\/part/)
        first = first line
    else
        lines[group] = lines[group] line
}
END {
    lines[1] = first lines[1]
    split("Learning,Teaching,The library,Developing", titles, ",")
    for (group = 1; group <= 4; group++)
        if (lines[group])
            printf "%s%s\n%s", (group > 1 ? "\n" : ""), titles[group], lines[group]
}
