# Calls the listener with the client certificate $1.
cd /system/secrets
talosctl config add lab --ca os/ca.crt --crt "$1.crt" --key "$1.key"
exec talosctl --context lab --endpoints 127.0.0.1 --nodes 127.0.0.1 version --short
