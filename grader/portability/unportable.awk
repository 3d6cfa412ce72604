# Names the lines of makefiles, scripts and tests that need a newer make than macOS has, or GNU's own
# versions of the usual commands. Lines under #ifdef __linux__ are passed over.

function refuse(pattern, reason) {
    if (line ~ pattern)
        print FILENAME ":" FNR ": " reason
}

FNR == 1 { for_linux = 0 }
/^#ifdef __linux__/ { for_linux = 1 }
/^#(else|endif)/ { for_linux = 0 }
for_linux || /^[ \t]*(#|\/\*|\* )/ { next }
{ line = $0 }

FILENAME ~ /(Makefile|[.]mk)$/ {
    refuse("[$][(](file|let|intcmp|guile) ", "make 3.81 lacks this function")
    refuse("^[^\t =]+ *(!=|::=)|^define +[^ ]+ +[:+?]?=", "make 3.81 lacks this assignment")
    refuse("^(undefine|load) |(^|: *)private |&:|^(export|override) (export|override|define) ", "make 3.81 lacks this directive")
    refuse("^[.](ONESHELL|RECIPEPREFIX|SHELLFLAGS|NOTINTERMEDIATE|EXTRA_PREREQS)|[.](WAIT|SHELLSTATUS)", "make 3.81 lacks this name")
    refuse("^[^\t].*: *(export|override) (export|override) ", "make 3.81 takes only one of these words")
}

# In C, a command's backslash is written twice.
FILENAME ~ /[.][ch]$/ { gsub(/\\\\/, "\001", line); gsub(/\\/, "", line); gsub(/\001/, "\\", line) }

{
    command = "(^|[\t \"(;|&@])"
    refuse(command "sed( -[nE])* -(i( |$)|[rsz] )", "macOS's sed lacks this option, or needs a suffix after -i")
    refuse(command "sed( -[nEe])* '[^']*\\\\[rtswbx+?|]", "macOS's sed lacks this escape")
    refuse(command "make .*--(eval|trace|output-sync)", "make 3.81 lacks this option")
    refuse(command "(timeout [0-9]|sha[0-9]+sum|md5sum|nproc|taskset|setsid |tac |ldd |readelf |truncate -|stdbuf )", "macOS lacks this command")
    refuse(command "(stat -c|date -d|touch -d|grep -[a-zA-Z]*P|head -[nc] *-[0-9]|xargs -d|mv -[a-z]*[Tt] |cp -[a-z]*[Ttu] |du -[a-z]*b|env -C|find .* -printf)", "macOS's version lacks this option")
    refuse(command "(cp|mv|rm|ls|diff|sort|chmod|mkdir|touch|ln)( -[a-zA-Z]+)* --[a-z]", "macOS's version lacks long options")
    refuse("/dev/(full|shm)", "macOS lacks this file")
}
