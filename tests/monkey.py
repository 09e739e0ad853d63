"""Random mouse and key events, aimed more often than chance at buttons and pieces."""

from collections import Counter

import pygame

from sim.app.file_list import FileList
from sim.app.table.screen import TableScreen
from sim.files.writing import user_folder

_KEYS = [*range(pygame.K_a, pygame.K_z + 1), *range(pygame.K_0, pygame.K_9 + 1)]
_KEYS += [pygame.K_SPACE] * 8 + [pygame.K_c] * 8 + [pygame.K_ESCAPE] * 4
_KEYS += [pygame.K_RETURN, pygame.K_TAB, pygame.K_BACKSPACE, pygame.K_DELETE] * 2
_KEYS += [pygame.K_F1, pygame.K_F2, pygame.K_F5, pygame.K_PAGEUP, pygame.K_PAGEDOWN]
_KEYS += [pygame.K_LEFT, pygame.K_UP, pygame.K_RIGHT, pygame.K_DOWN, pygame.K_AT, pygame.K_COMMA]
_KEYS += [pygame.K_EQUALS, pygame.K_MINUS, pygame.K_PERIOD, pygame.K_RIGHTBRACKET]
_MODS = [0] * 13 + [pygame.KMOD_CTRL] * 2 + [pygame.KMOD_SHIFT]
_KEYS_IN_A_DRAG = [*map(ord, "whhqe3@."), pygame.K_UP, pygame.K_BACKSPACE, pygame.K_RETURN]
_SIZES = (800, 450), (800, 1000), (1600, 450), (1280, 720)
_LEAVES_THE_SANDBOX = "Quit", "Up", "Documents", "Home", "Here", "Drives"
_MOUSE = pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP


def facing(window):
    """The name of whatever takes the next event."""
    screen = window.dialogs[-1] if window.dialogs else window.screen
    if not isinstance(screen, TableScreen):
        return type(screen).__name__
    session = screen.session
    return "Referee" if session.refereeing else session.game.battle.scenario.name


def monkey(driver, rng, events):
    """Send at least so many, a few to a frame, and count them by what they were sent to."""
    sent = Counter()
    while sent.total() < events:
        gestures = [_gesture(driver, rng) for _ in range(rng.choice((1, 1, 2, 3)))]
        driver.frame(events=_counted(driver.window, gestures, sent))
    pygame.key.set_mods(0)
    return sent


def careless_player(driver, rng, events):
    """Like `monkey`, but it waits for its decision and picks up a model that can act.

    Chance alone seldom does either: it leaves the game paused, or a tool in hand.
    """
    sent = Counter()
    while sent.total() < events and _reach_a_decision(driver):
        for event in _order(driver, rng):
            driver.frame(events=_counted(driver.window, [[event]], sent))
    pygame.key.set_mods(0)
    return sent


def _reach_a_decision(driver):
    if driver.window.dialogs or not isinstance(driver.screen, TableScreen):
        return False
    session = driver.session
    if session.study or session.refereeing:
        return False
    driver.screen.tool = None
    session.back_to_now()
    for _ in range(300):
        session.skip()
        driver.frame()
        if session.decision or session.finished:
            break
    return bool(session.decision) and not driver.window.dialogs


def _order(driver, rng):
    """Its events, each made once the last has been taken."""
    screen, decision = driver.screen, driver.session.decision
    battle = screen.hand.battle
    standing = list(battle.on_table())
    if rng.random() < 0.25 or not standing:
        yield from _key(rng.choice((pygame.K_SPACE, pygame.K_c, pygame.K_c)))
        return
    able = [battle.models[id] for id in decision.models] or standing
    x, y = rng.choice(able).at
    start = screen.camera.pixel((x, y))

    def aim():
        if rng.random() < 0.3:
            return screen.camera.pixel(rng.choice(standing).at)
        return screen.camera.pixel((rng.gauss(x, 3), rng.gauss(y, 3)))

    pygame.key.set_mods(pygame.KMOD_SHIFT if rng.random() < 0.2 else 0)
    if rng.random() < 0.3:  # Select it, and pick one of the buttons that this brings up.
        before = driver.buttons()
        yield from (_mouse(kind, start) for kind in _MOUSE)
        if new := [hit for name, hit in driver.buttons().items() if name not in before]:
            button = rng.choice(new).rect.center
            yield from (_mouse(kind, button) for kind in _MOUSE)
    yield _mouse(pygame.MOUSEBUTTONDOWN, start)
    yield _mouse(pygame.MOUSEMOTION, end := aim())
    while rng.random() < 0.35:
        yield from _key(rng.choice(_KEYS_IN_A_DRAG))
        yield _mouse(pygame.MOUSEMOTION, end := aim())
    yield _mouse(pygame.MOUSEBUTTONUP, end)


def _counted(window, gestures, sent):
    for event in (event for gesture in gestures for event in gesture):
        top = window.dialogs[-1] if window.dialogs else None
        if isinstance(top, FileList) and not top.folder.resolve().is_relative_to(
            user_folder().resolve()
        ):
            top.close()  # It has typed its way out of the sandbox.
        sent[facing(window)] += 1
        yield event


def _gesture(driver, rng):
    window, roll, pixel = driver.window, rng.random(), _somewhere(driver.window, rng)
    if roll < 0.14 and (hits := list(driver.buttons().values())):
        pixel = rng.choice(hits).rect.center
    if (hit := window.ui.under(pixel)) and hit.name in _LEAVES_THE_SANDBOX:
        return []
    if roll < 0.22:
        return [_mouse(kind, pixel) for kind in _MOUSE]
    if roll < 0.3:
        end = pixel[0] + rng.gauss(0, 40), pixel[1] + rng.gauss(0, 40)
        return [_mouse(_MOUSE[n], at) for n, at in ((1, pixel), (0, end), (2, end))]
    if roll < 0.64:
        return [_mouse(rng.choice((_MOUSE[0], *_MOUSE)), pixel, rng.choice((1, 1, 1, 1, 2, 3)))]
    if roll < 0.66:
        return [pygame.Event(pygame.MOUSEWHEEL, y=rng.randint(-3, 3))]
    if roll < 0.664:
        any_size = rng.randint(800, 1100), rng.randint(450, 700)
        window.native.size = rng.choice(_SIZES) if rng.random() < 0.3 else any_size
        return [pygame.Event(pygame.WINDOWRESIZED)]
    key, mod = rng.choice(_KEYS), rng.choice(_MODS)
    pygame.key.set_mods(mod)
    return _key(key, mod)


def _key(key, mod=0):
    text = chr(key) if 32 <= key < 127 else ""
    typed = [pygame.Event(pygame.TEXTINPUT, text=text)] * bool(text and mod != pygame.KMOD_CTRL)
    return [pygame.Event(pygame.KEYDOWN, key=key, mod=mod, unicode=text), *typed]


def _mouse(kind, pixel, button=1):
    return pygame.Event(kind, pos=tuple(pixel), button=button, rel=(0, 0))


def _somewhere(window, rng):
    width, height = window.native.size
    hand = getattr(window.screen, "hand", None)
    if hand and not window.dialogs and hand.battle.on_table() and rng.random() < 0.6:
        decision = hand.session.decision
        able = [hand.battle.models[id] for id in decision.models] if decision else []
        x, y = rng.choice(able if able and rng.random() < 0.5 else hand.battle.on_table()).at
        spread = rng.choice((0.1, 0.1, 3))
        return window.screen.camera.pixel((rng.gauss(x, spread), rng.gauss(y, spread)))
    return rng.randrange(-5, width + 5), rng.randrange(-5, height + 5)
