package mqsh.cli.format.body;

/** A format that the user's file describes. */
interface SchemaFormat extends Format, Format.Encoder {
    String contentType();
}
