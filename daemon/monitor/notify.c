#include "daemon/monitor/notify.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"
#include "daemon/log.h"

enum { MEALS_A_PERIOD = 4, NOTE_BYTES = 96 };

static struct {
    bool is_sought;
    int socket;
    struct sockaddr_un address;
    socklen_t address_size; /* 0 if there is no manager. */
    double meal_every_s, next_meal_s;
    char status[NOTE_BYTES];
} manager = {.next_meal_s = INFINITY};

static void find_watchdog(void)
{
    const char *period = getenv("WATCHDOG_USEC"), *watched = getenv("WATCHDOG_PID");
    if (!period || (watched && strtol(watched, NULL, 10) != getpid()))
        return;
    manager.meal_every_s = (double)strtoull(period, NULL, 10) / 1e6 / MEALS_A_PERIOD;
    if (manager.meal_every_s > 0)
        manager.next_meal_s = 0;
}

static void find_manager(void)
{
    const char *path = getenv("NOTIFY_SOCKET");
    if (!path || !*path)
        return;
    const size_t size = strlen(path);
    if (!strchr("/@", *path) || size >= sizeof manager.address.sun_path) {
        muster_log_warning("ignoring NOTIFY_SOCKET: '%s' does not name a local socket", path);
        return;
    }
    manager.socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (manager.socket < 0) {
        muster_log_warning("cannot open a socket for the service manager: %m");
        return;
    }
    manager.address.sun_family = AF_UNIX;
    memcpy(manager.address.sun_path, path, size);
    if (*path == '@')
        manager.address.sun_path[0] = '\0';
    manager.address_size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + size);
    find_watchdog();
}

static bool tell(const char *note)
{
    if (manager.address_size == 0)
        return false;
    if (sendto(manager.socket, note, strlen(note), MSG_NOSIGNAL,
               (const struct sockaddr *)&manager.address, manager.address_size) >= 0)
        return true;
    muster_log_warning("cannot tell the service manager %s: %m", note);
    return false;
}

void muster_notify_ready(void)
{
    if (!manager.is_sought)
        find_manager();
    manager.is_sought = true;
    tell("READY=1");
}

void muster_notify_reloading(void)
{
    char note[NOTE_BYTES];
    snprintf(note, sizeof note, "RELOADING=1\nMONOTONIC_USEC=%.0f", floor(muster_clock_s() * 1e6));
    tell(note);
}

void muster_notify_stopping(void)
{
    tell("STOPPING=1\nSTATUS=Stopping");
}

void muster_notify_status(size_t worlds, size_t agents)
{
    char note[NOTE_BYTES];
    snprintf(note, sizeof note, "STATUS=Worlds: %zu, registered agents: %zu", worlds, agents);
    if (strcmp(note, manager.status) != 0 && tell(note))
        memcpy(manager.status, note, sizeof note);
}

double muster_notify_keep_time(double now_s)
{
    if (now_s >= manager.next_meal_s) {
        tell("WATCHDOG=1");
        manager.next_meal_s = now_s + manager.meal_every_s;
    }
    return manager.next_meal_s;
}
