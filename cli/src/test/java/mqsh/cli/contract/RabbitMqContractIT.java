package mqsh.cli.contract;

import mqsh.cli.testing.OnRabbitMq;

class RabbitMqContractIT extends OnRabbitMq implements AmqpContract {}
