// An Uno on simavr, wired to the machine that examples/arduino describes.
//
// Usage: uno FIRMWARE.elf [STEPS [JAM]]. Its serial port is the socket on stdin. Each change of the
// gripper is printed with the true position, in steps from the switches, and so is a sideways step
// below the top. After STEPS steps with the gripper closed, the reset button is pressed.
// With JAM, Z loses that many steps while it grips: downwards if positive, and otherwise upwards.
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>

static avr_t *avr;
static long across = 137, down = 55, steps_to_reset = -1, jam;
static uint32_t gripping;

static avr_irq_t *pin(int number) {
  return avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(number < 8 ? 'D' : 'B'), number % 8);
}

static void set_switches(void) {
  avr_raise_irq(pin(9), across > 0);
  avr_raise_irq(pin(11), down > 0);
}

static void on_step(avr_irq_t *irq, uint32_t high, void *axis) {
  if (!high || irq->value) return;
  int step = pin(axis == &across ? 5 : 7)->value ? 1 : -1;
  if (axis == &down && gripping && jam * step > 0) jam -= step;
  else *(long *)axis += step;
  if (axis == &across && down > 0) printf("crash %ld %ld\n", across, down);
  steps_to_reset -= gripping;
}

static void on_gripper(avr_irq_t *irq, uint32_t high, void *unused) {
  if (high != gripping) printf("%s %ld %ld\n", high ? "grip" : "release", across, down);
  gripping = high;
}

static void on_byte(avr_irq_t *irq, uint32_t value, void *unused) {
  char byte = value;
  send(0, &byte, 1, MSG_NOSIGNAL);
}

int main(int count, char **arguments) {
  elf_firmware_t firmware = {0};
  if (elf_read_firmware(arguments[1], &firmware)) return 1;
  if (count > 2) steps_to_reset = atol(arguments[2]);
  if (count > 3) jam = atol(arguments[3]);
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  firmware.frequency = 16000000;
  avr_load_firmware(avr, &firmware);
  uint32_t no_flags = 0;  // or simavr would echo the port, and sleep while the sketch polls it
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
  avr_irq_t *uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
  avr_irq_register_notify(uart + UART_IRQ_OUTPUT, on_byte, NULL);
  avr_irq_register_notify(pin(2), on_step, &across);
  avr_irq_register_notify(pin(4), on_step, &down);
  avr_irq_register_notify(pin(12), on_gripper, NULL);

  for (;;) {
    unsigned char byte;
    ssize_t received = recv(0, &byte, 1, MSG_DONTWAIT);
    if (received == 0) return 0;
    if (received == 1) avr_raise_irq(uart + UART_IRQ_INPUT, byte);
    for (int i = 0; i < 2000; i++) {  // longer than a byte takes on the wire
      if (avr_run(avr) == cpu_Crashed) return 1;
    }
    set_switches();
    if (steps_to_reset == 0) {
      steps_to_reset = -1;
      avr_reset(avr);
      on_gripper(NULL, 0, NULL);
    }
  }
}
