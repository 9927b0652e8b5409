package dev.landfall.support.fabric;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Unchecked;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The token endpoint, for one app with a secret, a certificate and a federated token. */
public final class Entra {
    public static final String TENANT = "11111111-1111-1111-1111-111111111111";
    public static final String CLIENT = "22222222-2222-2222-2222-222222222222";

    private record Grant(String scope, Instant until) {}

    public volatile String secret = "first-client-secret";
    public volatile String federatedToken = "first.federated.token";
    public volatile int lifetimeSeconds = 3600;
    public final List<String> scopesAsked = new CopyOnWriteArrayList<>();
    private final Map<String, Grant> grants = new ConcurrentHashMap<>();

    Answer token(Call request) {
        Map<String, String> form = Call.form(new String(request.body(), UTF_8));
        List<String> scopes = Stream.of(form.get("scope").split(" "))
                .filter(scope -> scope.endsWith("/.default"))
                .toList();
        assertThat(request.path()).isEqualTo("/" + TENANT + "/oauth2/v2.0/token");
        assertThat(form).containsEntry("grant_type", "client_credentials");
        assertThat(scopes).hasSize(1);
        scopesAsked.add(scopes.get(0));
        if (!secret.equals(form.get("client_secret")) && !isValid(form.getOrDefault("client_assertion", ""))) {
            return Answer.json(
                    401,
                    Map.of(
                            "error",
                            "invalid_client",
                            "error_codes",
                            List.of(7000215),
                            "error_description",
                            "AADSTS7000215: Invalid client secret provided. Trace ID: 1"));
        }
        return Answer.json(
                200,
                Map.of("token_type", "Bearer", "access_token", issue(scopes.get(0)), "expires_in", lifetimeSeconds));
    }

    public String issue(String scope) {
        String token = "TOKEN-" + UUID.randomUUID();
        grants.put(token, new Grant(scope, Instant.now().plusSeconds(lifetimeSeconds)));
        return token;
    }

    private boolean isValid(String assertion) {
        int end = assertion.lastIndexOf('.');
        return assertion.equals(federatedToken)
                || (assertion.startsWith("ey")
                        && Unchecked.get(() -> {
                            boolean pss = new String(
                                            Base64.getUrlDecoder()
                                                    .decode(assertion.substring(0, assertion.indexOf('.'))),
                                            UTF_8)
                                    .contains("PS256");
                            Signature signature = Signature.getInstance(pss ? "RSASSA-PSS" : "SHA256withRSA");
                            if (pss) {
                                signature.setParameter(
                                        new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
                            }
                            signature.initVerify(Tls.KEYS.getCertificate("test").getPublicKey());
                            signature.update(assertion.substring(0, end).getBytes(UTF_8));
                            return signature.verify(Base64.getUrlDecoder().decode(assertion.substring(end + 1)));
                        }));
    }

    public void expireAll() {
        grants.clear();
    }

    boolean admits(Call request, String scope) {
        Grant grant = grants.get(String.valueOf(request.header("Authorization")).replaceFirst("^Bearer ", ""));
        return grant != null && grant.scope.equals(scope) && grant.until.isAfter(Instant.now());
    }
}
