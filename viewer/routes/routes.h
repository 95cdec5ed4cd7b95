/* What the page can ask under /_page/. These routes are private to it, and change with it. */
#ifndef MUSTER_VIEWER_ROUTES_H
#define MUSTER_VIEWER_ROUTES_H

#include "viewer/request.h"

/* Sets the request's answer, or its error. */
typedef muster_status route_fn(page_request *request);

route_fn route_description, route_curves, route_frame, route_agent, route_field, route_path;
route_fn route_session, route_platform, route_agents, route_directory, route_messages;
route_fn route_run, route_pause, route_step, route_alarm, route_close, route_open;

/* From `region` and `cell`. */
muster_status read_lens(page_request *request, Muster__Lens *lens, Muster__Region *region);

#endif
