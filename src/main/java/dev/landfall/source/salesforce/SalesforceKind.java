package dev.landfall.source.salesforce;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.Connector;
import dev.landfall.source.Source;
import dev.landfall.source.http.HttpSettings;
import dev.landfall.source.http.Login;
import dev.landfall.source.job.JobKind;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Salesforce objects, through Bulk API 2.0. */
public final class SalesforceKind extends JobKind {
    static final String KIND = "salesforce-object";

    public SalesforceKind() {
        super(
                "salesforce",
                "object",
                List.of("api-version"),
                RouteOption.texts("select", "The fields to land. Default: all that Bulk can return."),
                RouteOption.sql("where", "A SOQL condition."));
    }

    @Override
    protected Optional<String> tokenPath() {
        return Optional.of("services/oauth2/token");
    }

    @Override
    protected Supplier<Connector> connector(HttpSettings http, ConnectionBlock block) {
        if (!http.url().matches("https?://[^/]+/")) {
            block.problem(
                    "url",
                    "A salesforce connection's url is the org's My Domain, as in https://NAME.my.salesforce.com.");
        }
        if (http.login() instanceof Login.Anonymous) {
            block.problem("auth", "A salesforce connection needs auth, of type oauth or jwt.");
        }
        String version = block.text("api-version").orElse("62.0");
        if (!version.matches("([5-9]\\d|1\\d\\d)\\.0")) {
            block.problem("api-version", "api-version must be 50.0 or later, and written so.");
        }
        return () -> new SalesforceConnector(http, version);
    }

    @Override
    protected Source source(Options options, JobLimits limits) {
        String object = options.text("object").orElse("none");
        if (!object.matches("\\w+")) {
            options.problem("object", "Write the object's API name, such as Account or Invoice__c.");
        }
        options.ignoreDefaults("keys");
        if (!options.texts("keys").stream().allMatch("Id"::equalsIgnoreCase)) {
            options.problem(
                    "keys",
                    "The key is Id, since a deleted record can share any other value with a live one. Remove keys.");
        }
        return new ObjectSource(
                object, options.texts("select"), options.text("where").orElse(null), limits);
    }
}
