#pragma once

class QThread;

namespace busbar {

/// On Linux, makes a thread without windows wait with epoll. Qt's own dispatchers go through every socket in each turn
/// of the event loop, so idle connections would slow the busy ones. Call it before the thread starts or, for the main
/// thread, before the application is made.
void installEventDispatcher(QThread& thread);

} // namespace busbar
