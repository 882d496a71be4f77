# Stands in for apid as far as the TLS handshake, with the certificate $1.
cd /system/secrets
exec openssl s_server -www -accept 127.0.0.1:50000 -alpn h2 -cert "$1.crt" -key "$1.key" -CAfile os/ca.crt -Verify 1 -verify_return_error
