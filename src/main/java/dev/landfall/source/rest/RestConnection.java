package dev.landfall.source.rest;

import dev.landfall.source.Connector;
import dev.landfall.source.http.HttpConnection;
import dev.landfall.source.http.HttpSettings;
import dev.landfall.source.http.Links;

/** A connection of type {@code rest}. */
record RestConnection(Links links) implements HttpConnection {

    @Override
    public HttpSettings http() {
        return links.settings();
    }

    @Override
    public String what() {
        return "of type rest";
    }

    @Override
    public Connector newConnector() {
        return new RestClient(links);
    }
}
