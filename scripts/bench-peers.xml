<?xml version="1.0" encoding="UTF-8"?>
<!-- The Java peers of scripts/bench. Each profile is copied to a class path of its own, apart from the project's. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <groupId>mqsh</groupId>
  <artifactId>bench-peers</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <properties>
    <qpid.version>10.1.0</qpid.version>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>qpid</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.qpid</groupId>
          <artifactId>qpid-broker-core</artifactId>
          <version>${qpid.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.qpid</groupId>
          <artifactId>qpid-broker-plugins-amqp-0-8-protocol</artifactId>
          <version>${qpid.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.qpid</groupId>
          <artifactId>qpid-broker-plugins-memory-store</artifactId>
          <version>${qpid.version}</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>perf-test</id>
      <dependencies>
        <dependency>
          <groupId>com.rabbitmq</groupId>
          <artifactId>perf-test</artifactId>
          <version>2.22.1</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
