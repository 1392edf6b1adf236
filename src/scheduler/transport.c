#include "scheduler/transport.h"

void message_send(const struct transport *transport, const struct message *message)
{
    struct bytes bytes = {.failed = message->body.failed};
    bytes_put_count(&bytes, message->kind);
    bytes_put_count(&bytes, (uint64_t)message->thread);
    bytes_put_count(&bytes, message->serial);
    bytes_put(&bytes, message->body.data, message->body.size);
    transport->send(transport->context, transport->rank ? 0 : message->rank, &bytes);
}

bool message_receive(const struct transport *transport, struct bytes *buffer,
                     struct message *message)
{
    int sender;
    if (transport->ranks == 1 || !transport->receive(transport->context, &sender, buffer))
        return false;
    message->rank = transport->rank ? transport->rank : sender;
    message->body = cursor_over(buffer);
    message->kind = (enum message_kind)cursor_count(&message->body);
    message->thread = (int)cursor_count(&message->body);
    message->serial = cursor_count(&message->body);
    return true;
}
