#include "dataset/length_sampler.h"

#include "puzzle/scramble.h"

#include <stdlib.h>

// Datasets depend on all of these but the last.
enum {
    MOST_MISSES = 3000, // boards of its stream, since a length last gained one
    MOST_TOP_MISSES = 8000,
    MOST_UNIFORM_MISSES = 25000,
    FIRST_ROUND = 8,      // a walk's steps are set anew after 8, 16, 32... trials,
    STEERED_TRIALS = 256, // up to this many
    MOST_STEPS_PER_MOVE = 10,
    MOST_PENDING = 1 << 16,
};

struct stream {
    enum quota_method method; // BY_NOTHING_YET if no length draws on it
    int shortest, longest;    // of the lengths that do
    int depth;                // the steps of a walk, or the Manhattan distance to climb to
    uint64_t position;        // of its next board
    uint64_t pending;         // trials that are made, but not yet learned from
    int last_length, round_sum;
};

struct trial {
    int stream, depth;
    uint64_t position;
    int length;  // once it is solved,
    bool is_hit; // and whether an open quota then wanted that
};

struct length_sampler {
    struct quotas *quotas;
    struct pilot pilot;
    uint64_t pilot_trials;
    struct stream streams[STREAMS];
    int in_use[STREAMS], in_use_count, turn;
    uint64_t last_gain[LONGEST_QUOTA_LENGTH + 1]; // positions in each length's stream
    uint64_t hits[LONGEST_QUOTA_LENGTH + 1];      // solved, but not yet learned from
    struct trial trials[MOST_PENDING];
    uint64_t made, solved, learned; // counts of trials
};

// The pilot ignores the seed, so that a length has one method in all datasets. No stream has the
// boards of `generate --count`, with which a test set might else share rows.
static struct board make_board(const struct length_sampler *sampler, const struct trial *trial)
{
    const struct puzzle *puzzle = sampler->quotas->puzzle;
    const struct stream *stream = &sampler->streams[trial->stream];
    uint64_t seed = trial->stream == STREAM_PILOT ? 0 : sampler->quotas->seed;
    struct random random = random_stream(hash_add(seed, ~(uint64_t)trial->stream), trial->position);
    if (stream->method == BY_WALK)
        return board_walked(puzzle->shape, &puzzle->goal, trial->depth, &random);
    if (stream->method != BY_CLIMB)
        return board_random(puzzle->shape, &puzzle->goal, &random);
    int parity = trial->stream == STREAM_TOP ? (int)(trial->position % 2) : trial->stream;
    return board_climbed(puzzle->shape, &puzzle->goal, trial->depth, parity, &random);
}

// A Manhattan distance greater by three adds only about two to a board's length.
static int height_for(const struct length_sampler *sampler, int length)
{
    const struct puzzle *puzzle = sampler->quotas->puzzle;
    int sum = 0;
    for (int found = 0; found <= LONGEST_QUOTA_LENGTH; found++)
        sum += found * sampler->pilot.of_length[found];
    int height =
        mean_manhattan(puzzle->shape, &puzzle->goal) + (length - sum / PILOT_TRIALS) * 3 / 2;
    return height < highest_manhattan(puzzle->shape) ? height : CLIMB_TO_TOP;
}

// Lengths that need the highest climbs share them, so that those beyond the longest board cost no
// more than one does.
static void assign_streams(struct length_sampler *sampler)
{
    struct quotas *quotas = sampler->quotas;
    quotas_choose_methods(quotas, &sampler->pilot);
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        struct quota *quota = &quotas->by_length[length];
        quota->is_closed |= quota->boards.count >= quota_from_trials(quota);
        if (quota->is_closed)
            continue;
        int depth = quota->method == BY_CLIMB ? height_for(sampler, length) : length;
        quota->stream = quota->method == BY_UNIFORM ? STREAM_UNIFORM
                        : depth == CLIMB_TO_TOP     ? STREAM_TOP
                                                    : length;
        struct stream *stream = &sampler->streams[quota->stream];
        if (!stream->method) {
            *stream = (struct stream){quota->method, .shortest = length, .depth = depth};
            sampler->in_use[sampler->in_use_count++] = quota->stream;
        }
        stream->longest = length;
    }
}

/** The quota of that length, if it is open and draws on the stream; else NULL. */
static struct quota *open_quota(const struct length_sampler *sampler, int stream, int length)
{
    struct quotas *quotas = sampler->quotas;
    struct quota *quota = length <= quotas->longest ? &quotas->by_length[length] : NULL;
    return quota && !quota->is_closed && quota->stream == stream ? quota : NULL;
}

static bool is_steered(const struct stream *stream, uint64_t position)
{
    return stream->method == BY_WALK && position < STEERED_TRIALS;
}

static bool begins_round(uint64_t position)
{
    return position >= FIRST_ROUND && position <= STEERED_TRIALS && !(position & (position - 1));
}

// A walk's likeliest length is above its mean, so it is the longer of two walks that is steered to
// the aim. Fewer trials then overshoot it too, and those cost most.
static void steer(struct stream *stream, const struct trial *trial)
{
    if (trial->position % 2)
        stream->round_sum +=
            trial->length > stream->last_length ? trial->length : stream->last_length;
    stream->last_length = trial->length;
    int walks = (int)trial->position + 1, aim = trial->stream;
    if (!begins_round((uint64_t)walks))
        return;
    int pairs = (walks == FIRST_ROUND ? walks : walks / 2) / 2;
    int steps = stream->depth * aim * pairs / (stream->round_sum ? stream->round_sum : 1);
    steps = steps < aim                         ? aim
            : steps < MOST_STEPS_PER_MOVE * aim ? steps
                                                : MOST_STEPS_PER_MOVE * aim;
    stream->depth = steps + (steps - aim) % 2;
    stream->round_sum = 0;
}

static void learn(struct length_sampler *sampler)
{
    const struct trial *trial = &sampler->trials[sampler->learned++ % MOST_PENDING];
    struct stream *stream = &sampler->streams[trial->stream];
    stream->pending--;
    if (trial->is_hit)
        sampler->hits[trial->length]--;
    if (trial->stream == STREAM_PILOT) {
        sampler->pilot.of_length[trial->length]++;
        if (sampler->learned == PILOT_TRIALS)
            assign_streams(sampler);
        return;
    }
    if (is_steered(stream, trial->position))
        steer(stream, trial);
    uint64_t most_misses = trial->stream == STREAM_UNIFORM ? MOST_UNIFORM_MISSES
                           : trial->stream == STREAM_TOP   ? MOST_TOP_MISSES
                                                           : MOST_MISSES;
    for (int length = stream->shortest; length <= stream->longest; length++) {
        struct quota *quota = open_quota(sampler, trial->stream, length);
        if (quota && trial->position - sampler->last_gain[length] > most_misses)
            quota->is_closed = true;
    }
    struct quota *hit = open_quota(sampler, trial->stream, trial->length);
    if (!hit)
        return;
    struct board board = make_board(sampler, trial);
    if (quota_offer(hit, &board))
        sampler->last_gain[trial->length] = trial->position;
}

/** What a stream's open lengths lack. */
struct need {
    uint64_t boards, misses;
    uint64_t uniform_trials; // that the rarest is likely to take, if they are all uniform
    int longest[2];          // of each parity; 0 for none
};

static struct need need_of(const struct length_sampler *sampler, int number)
{
    const struct stream *stream = &sampler->streams[number];
    struct need need = {0};
    for (int length = stream->shortest; length <= stream->longest; length++) {
        const struct quota *quota = open_quota(sampler, number, length);
        if (!quota)
            continue;
        uint64_t lacking = quota_from_trials(quota) - quota->boards.count;
        uint64_t trials = lacking * PILOT_TRIALS / (uint64_t)(sampler->pilot.of_length[length] + 1);
        need.boards += lacking;
        need.uniform_trials = trials > need.uniform_trials ? trials : need.uniform_trials;
        need.misses = stream->position - stream->pending - sampler->last_gain[length];
        need.longest[length % 2] = length;
    }
    return need;
}

// Trials beyond the need change no board, but cost time; too few leave threads idle.
static bool may_add_trial(const struct stream *stream, struct need need)
{
    bool awaits_round = stream->method == BY_WALK && begins_round(stream->position);
    uint64_t most_pending = awaits_round                   ? 1
                            : stream->method == BY_UNIFORM ? 256 + need.uniform_trials / 2
                                                           : 4 + 2 * need.boards + need.misses / 4;
    return need.boards && stream->pending < most_pending;
}

// A length is at least the Manhattan distance, and has its parity. A board that can thus have no
// open length is passed over unsolved, unless the stream is steered by it.
static struct board add_trial(struct length_sampler *sampler, int number, struct need need)
{
    const struct puzzle *puzzle = sampler->quotas->puzzle;
    struct stream *stream = &sampler->streams[number];
    struct trial *trial = &sampler->trials[sampler->made++ % MOST_PENDING];
    stream->pending++;
    for (int passed = 0;; passed++) {
        *trial = (struct trial){number, stream->depth, .position = stream->position++};
        struct board board = make_board(sampler, trial);
        int least = board_manhattan(puzzle->shape, &board, &puzzle->goal);
        if (number == STREAM_PILOT || is_steered(stream, trial->position) ||
            least <= need.longest[least % 2] || passed == MOST_MISSES)
            return board;
    }
}

static bool take_turn(struct length_sampler *sampler, struct board *board)
{
    if (sampler->made < sampler->pilot_trials) {
        *board = add_trial(sampler, STREAM_PILOT, (struct need){0});
        return true;
    }
    for (int asked = 0; asked < sampler->in_use_count; asked++) {
        sampler->turn = (sampler->turn + 1) % sampler->in_use_count;
        int number = sampler->in_use[sampler->turn];
        struct need need = need_of(sampler, number);
        if (may_add_trial(&sampler->streams[number], need)) {
            *board = add_trial(sampler, number, need);
            return true;
        }
    }
    return false;
}

static enum supply end_trials(const struct quotas *quotas, struct error *error)
{
    for (int length = 0; length <= quotas->longest; length++)
        if (key_set_failed(&quotas->by_length[length].boards)) {
            (void)error_no_memory(error);
            return SUPPLY_FAILED;
        }
    return SUPPLY_ENDED;
}

// It learns from an answer only when no trial can be made without, and so always at the same point.
enum supply length_sampler_next(struct length_sampler *sampler, struct board *board,
                                struct error *error)
{
    while (sampler->made - sampler->learned == MOST_PENDING || !take_turn(sampler, board)) {
        if (sampler->learned == sampler->made)
            return end_trials(sampler->quotas, error);
        if (sampler->learned == sampler->solved)
            return SUPPLY_LATER;
        learn(sampler);
    }
    return SUPPLY_READY;
}

int length_sampler_record(struct length_sampler *sampler, int length)
{
    struct trial *trial = &sampler->trials[sampler->solved++ % MOST_PENDING];
    trial->length = length;
    trial->is_hit = open_quota(sampler, trial->stream, length);
    if (trial->is_hit)
        sampler->hits[length]++;
    return trial->stream;
}

void length_sampler_count(const struct length_sampler *sampler, uint64_t *found, uint64_t *sought)
{
    const struct quotas *quotas = sampler->quotas;
    *found = *sought = 0;
    for (int length = quotas->shortest; length <= quotas->longest; length++) {
        const struct quota *quota = &quotas->by_length[length];
        if (quota->method == BY_ENUMERATION)
            continue;
        uint64_t most = quota->is_closed ? quota->boards.count : quota_from_trials(quota);
        uint64_t likely = quota->boards.count + sampler->hits[length];
        *found += likely < most ? likely : most;
        *sought += most;
    }
}

struct length_sampler *length_sampler_create(struct quotas *quotas, struct error *error)
{
    struct length_sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler) {
        (void)error_no_memory(error);
        return NULL;
    }
    sampler->quotas = quotas;
    if (quotas_need_pilot(quotas))
        sampler->pilot_trials = PILOT_TRIALS;
    else
        assign_streams(sampler);
    return sampler;
}

void length_sampler_free(struct length_sampler *sampler)
{
    free(sampler);
}
