# The settings of musterd.service. The keys are the options of musterd(8), with _ for -.
# After a change: systemctl restart musterd

state: /var/lib/muster

listen:
  - ipc:///run/muster/bus # For root and the group muster.
  # - tcp://*:7700 # For other machines, with the stream on 7701. It needs keys.

# keys: /etc/muster/keys
# kinds: /etc/muster/kinds
# http: 127.0.0.1:8080
# http_token: /var/lib/muster/http-token # Without it, HTTP shows all users the worlds.
# threads: 8

# limits:
#   worlds: 16
