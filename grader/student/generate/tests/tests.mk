$(call tests,generate,grader/student/generate/tests, \
  $B/obj/grader/student/generate/tests/server.o $(DECODING_OBJECTS))
