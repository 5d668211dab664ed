package mqsh.pattern;

/** The library behind Erlang's regular expressions. RabbitMQ's version does not tell which one a broker has. */
enum PcreDialect {
    /** From Erlang 28: stricter, and only ASCII has letters. */
    PCRE2,
    /** Until Erlang 27: an unknown escape is its letter, and a byte above 127 is read as Latin-1. */
    PCRE1
}
