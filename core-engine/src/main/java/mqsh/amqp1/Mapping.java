package mqsh.amqp1;

import java.util.List;
import java.util.Map;
import mqsh.model.Envelope;
import mqsh.model.Property;

/** Which fields of AMQP 1.0 stand for a message's properties and headers. */
public enum Mapping {
    /** RabbitMQ's rules, as the embedded broker applies them. The sender's bare message is never changed. */
    BROKER,
    /** RabbitMQ's rules for mqsh as a client, which shows a text value as text and may edit any part. */
    RABBITMQ,
    /** For mqsh as an AMQP 0-9-1 client of the embedded broker: it reads as {@link #BROKER}, and may edit any part. */
    CONVERTED,
    /** For other brokers, as JMS is mapped: the type is the subject, and text is sent as a value. */
    STANDARD;

    /** The name of this protocol's own fields in a message's properties. */
    public static final String PROTOCOL = "amqp1";

    /** The value of the property {@code type} which says that the body consists of encoded AMQP sections. */
    public static final String ENCODED_BODY = "amqp-1.0";

    public static final String TYPE = "x-basic-type";
    static final String APP_ID = "x-opt-app-id";
    public static final String CC = "x-cc";

    /** The fields of the header section, in order. */
    public static final int DURABLE = 0;

    public static final int PRIORITY = 1;
    public static final int TTL = 2;
    public static final int FIRST_ACQUIRER = 3;
    public static final int DELIVERY_COUNT = 4;

    /** The fields of the properties section, in order. */
    public static final List<String> PROPERTIES = List.of(
            "message-id",
            "user-id",
            "to",
            "subject",
            "reply-to",
            "correlation-id",
            "content-type",
            "content-encoding",
            "absolute-expiry-time",
            "creation-time",
            "group-id",
            "group-sequence",
            "reply-to-group-id");

    /** A properties section's value, from its fields by name. */
    public static Encoded properties(Map<String, Encoded> fields) {
        return Encoded.list(PROPERTIES.stream()
                .map(name -> fields.getOrDefault(name, Encoded.NULL))
                .toList());
    }

    /** The index in {@link #PROPERTIES} of the field that stands for the property, or -1. */
    int fieldFor(Property property) {
        return switch (property) {
            case MESSAGE_ID -> 0;
            case USER_ID -> 1;
            case TYPE -> this == STANDARD ? 3 : -1;
            case REPLY_TO -> 4;
            case CORRELATION_ID -> 5;
            case CONTENT_TYPE -> 6;
            case CONTENT_ENCODING -> 7;
            case TIMESTAMP -> 9;
            case APP_ID -> this == STANDARD ? -1 : 10;
            default -> -1;
        };
    }

    /** Whether sections are read as an AMQP 0-9-1 client of RabbitMQ gets them. */
    boolean readsAsAmqp091() {
        return this == BROKER || this == CONVERTED;
    }

    /** Whether mqsh sends with it as a client, by RabbitMQ's rules. */
    boolean sendsToRabbitMq() {
        return this == RABBITMQ || this == CONVERTED;
    }

    /** Whether a header of this name is an annotation, and not an application property. */
    public boolean isAnnotation(String header) {
        return this == STANDARD ? header.startsWith("x-opt-") : header.startsWith("x-") || header.equals(Envelope.CC);
    }

    /**
     * The name of the header for an annotation. Artemis's dead-letter annotations get the names that its other
     * protocols use.
     */
    String headerFor(String annotation) {
        if (annotation.equals(CC)) {
            return Envelope.CC;
        }
        boolean artemis =
                this == STANDARD && (annotation.startsWith("x-opt-ORIG-") || annotation.equals("x-opt-ACTUAL-EXPIRY"));
        return artemis ? "_AMQ_" + annotation.substring("x-opt-".length()).replace('-', '_') : annotation;
    }
}
