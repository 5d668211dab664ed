// Closes without waiting for what it has published, as most programs on amqplib do.
const amqp = require("amqplib");

async function main(url) {
  for (let round = 0; round < 10; round++) {
    const connection = await amqp.connect(url);
    const channel = await connection.createChannel();
    await channel.assertQueue("unconfirmed");
    for (let i = 0; i < 100; i++) {
      channel.sendToQueue("unconfirmed", Buffer.alloc(1000));
    }
    await connection.close();
  }

  const connection = await amqp.connect(url);
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("confirmed");
  const body = require("crypto").randomBytes(300000);
  channel.sendToQueue("confirmed", body, { persistent: true, headers: { n: 7 } });
  await channel.waitForConfirms();
  const message = await new Promise((resolve) => channel.consume("confirmed", resolve));
  channel.ack(message);
  await channel.close();
  await connection.close();
  console.log(message.content.equals(body), message.properties.headers.n);
}

main(process.argv[2]);
