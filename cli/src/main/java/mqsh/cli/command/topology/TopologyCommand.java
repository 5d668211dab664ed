package mqsh.cli.command.topology;

import picocli.CommandLine.Command;

@Command(
        name = "topology",
        description = "Show, lint, compare, export and apply exchanges, queues, bindings and policies.",
        subcommands = {
            ShowTopology.class,
            LintTopology.class,
            DiffTopology.class,
            ExportTopology.class,
            ApplyTopology.class
        },
        footer = {
            "mqsh topology show",
            "mqsh topology lint definitions.json",
            "mqsh topology apply definitions.json --dry-run"
        })
public final class TopologyCommand {}
