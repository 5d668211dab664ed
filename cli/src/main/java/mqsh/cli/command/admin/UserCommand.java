package mqsh.cli.command.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.model.account.User;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        description = "List, show, create and delete users, and change their passwords and tags.",
        subcommands = {
            UserCommand.ListAll.class,
            UserCommand.Show.class,
            UserCommand.Create.class,
            UserCommand.Password.class,
            UserCommand.Tags.class,
            UserCommand.Delete.class
        },
        footer = {"mqsh user create alice --tag management", "mqsh permission set alice --all"})
public final class UserCommand {
    private static final String TAGS = "administrator, monitoring, policymaker, management or impersonator.";
    private static final String OWN_LOGIN = "is the login that you are using";

    /** A hash lets a password be guessed offline, so it stays out of the output. */
    private static ObjectNode shown(JsonNode user) {
        ObjectNode row = user.deepCopy();
        return row.put("has_password", !row.path("password_hash").asText("").isEmpty())
                .without("password_hash");
    }

    /** RabbitMQ before 3.9 gives the tags as one comma-separated string. */
    private static String tagsOf(JsonNode user) {
        JsonNode tags = user.path("tags");
        return tags.isArray()
                ? tags.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                : tags.asText();
    }

    static final class Name {
        @Parameters(index = "0", paramLabel = "USER", description = "The user's name.")
        private String name = "";

        ApiResource in(Invocation invocation) {
            return ApiResource.user(invocation.management(), name);
        }
    }

    @Command(name = "list", description = "List the users.", footer = "mqsh user list")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            listing.print(
                    invocation,
                    invocation.management().list("users").stream()
                            .map(UserCommand::shown)
                            .toList(),
                    Column.of("NAME", "name"),
                    Column.of("TAGS", "tags"),
                    Column.of("HAS PASSWORD", "has_password"));
        }
    }

    @Command(name = "show", description = "Show a user's tags and virtual hosts.", footer = "mqsh user show alice")
    static final class Show implements Action.Reads {
        @Mixin
        private Name name = new Name();

        @Override
        public void run(Invocation invocation) {
            ApiResource user = name.in(invocation);
            ObjectNode row = shown(user.get());
            List<JsonNode> permissions = user.api().list(user.address() + "/permissions");
            Json.texts(permissions, "vhost").forEach(row.putArray("vhosts")::add);
            row.putArray("permissions").addAll(permissions);
            invocation.out().details(row, "name", "tags", "has_password", "vhosts", "limits");
        }
    }

    @Command(
            name = "create",
            description = "Create a user. Then give it access with mqsh permission set.",
            footer = {"mqsh user create alice --tag management", "mqsh user create app --password-file app.secret"})
    static final class Create implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Option(names = "--tag", paramLabel = "TAG", split = ",", description = TAGS)
        private List<String> tags = new ArrayList<>();

        @Mixin
        private NewPassword password = new NewPassword();

        @Override
        public void run(Invocation invocation) {
            ApiResource user = name.in(invocation);
            if (user.find().isPresent()) {
                throw new RefusedException(user + " exists. To change it: mqsh user password, or mqsh user tags");
            }
            user.api().put(user.address(), password.read(invocation, user).put("tags", String.join(",", tags)));
            invocation.out().result(user.result("Created"));
        }
    }

    @Command(name = "password", description = "Change a user's password.", footer = "mqsh user password alice")
    static final class Password implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Mixin
        private NewPassword password = new NewPassword();

        @Override
        public void run(Invocation invocation) {
            ApiResource user = name.in(invocation);
            String tags = tagsOf(user.get());
            user.api().put(user.address(), password.read(invocation, user).put("tags", tags));
            invocation.out().result(user.result("Changed the password of"));
        }
    }

    @Command(
            name = "tags",
            description = "Replace a user's tags.",
            footer = {"mqsh user tags alice monitoring", "mqsh user tags alice --none"})
    static final class Tags implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Parameters(index = "1..*", paramLabel = "TAG", split = ",", description = TAGS)
        private List<String> tags = new ArrayList<>();

        @Option(names = "--none", description = "Remove all the user's tags.")
        private boolean none;

        @Option(names = "--force", description = "Do not ask, even if you remove your own administrator tag.")
        private boolean force;

        @Override
        public void run(Invocation invocation) {
            if (tags.isEmpty() != none) {
                throw new UsageException("name the tags, or remove them all with --none");
            }
            ApiResource user = name.in(invocation);
            // Some RabbitMQ releases clear the password unless its hash is sent again.
            ObjectNode body = user.get().<ObjectNode>deepCopy().retain("password_hash", "hashing_algorithm");
            if (!force && user.name().equals(user.api().user()) && !tags.contains(User.ADMINISTRATOR)) {
                invocation.confirm(user + " " + OWN_LOGIN + ", and would be no administrator", "Change");
            }
            user.api().put(user.address(), body.put("tags", String.join(",", tags)));
            invocation.out().result(user.result("Changed the tags of").with("tags", tags));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a user and close its connections. It asks first if there are connections, or if it is"
                    + " your own login.",
            footer = "mqsh user delete alice")
    static final class Delete implements Action.Writes {
        @Mixin
        private Name name = new Name();

        @Mixin
        private DeleteOptions deletion = new DeleteOptions();

        @Override
        public void run(Invocation invocation) {
            ApiResource user = name.in(invocation);
            deletion.run(invocation, user, () -> {
                if (user.name().equals(user.api().user())) {
                    return OWN_LOGIN;
                }
                int open = Collections.frequency(Json.texts(user.api().list("connections"), "user"), user.name());
                return open == 0 ? "" : "has " + Words.count(open, "connection");
            });
        }
    }
}
