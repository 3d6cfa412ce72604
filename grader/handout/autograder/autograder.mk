# The program that Gradescope runs. In the autograder's zip, this file is grader/project.mk.

$(call program,bin/autograder,grader/handout/autograder)
