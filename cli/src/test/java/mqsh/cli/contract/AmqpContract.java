package mqsh.cli.contract;

/** All that the embedded broker and RabbitMQ must do alike. */
interface AmqpContract
        extends QueueContract,
                TopicContract,
                BrowsingContract,
                QueueAdminContract,
                RequestReplyContract,
                RoutingContract {}
